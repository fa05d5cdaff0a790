"""A saved line keeps its meaning, whatever stands around the place that it goes to."""

import pytest
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from soul.model.memory.markdown.carrying import passages_of, with_passages
from soul.model.memory.markdown.insertion import heading_for, insert_line, supersede_line
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.markdown.selection import Selection
from tests.support.lines import move

RULE = "Write commit messages in English."
CLOSED = [
    "Never:\n\n- Amend.\n- Push to main.",
    "Never:\n- Amend.",
    "The following are forbidden.\n\n- Amend.",
    "**Avoid**\n\n* Amend.",
    "절대 하지 말 것\n\n- Amend.",
    "禁止：\n\n- Amend.",
    "> Never:\n\n- Amend.",
    "Never do this\n\n```sh\ngit commit --amend\n```\n\n- Amend.",
    "Never:",
    "- Never:\n  - Amend.",
    "- Never:\n- Amend.",
    "1. Stage.\n2. Amend.",
    "- [ ] Stage.\n- [x] Amend.",
    "- Stage.\n- [ ] Amend.",
    "    git commit --amend",
]


def remembered(text):
    return insert_line(text, RULE)


def under_a_chosen_heading(text):
    return insert_line(text, RULE, "Commits")


def sent(text):
    return Selection(f"- {RULE}\n", range(1)).added_to(text, None)


def brought_in(text):
    return with_passages(text, passages_of(f"## Commits\n- {RULE}\n"))


@pytest.mark.parametrize("place", [remembered, under_a_chosen_heading, sent, brought_in])
@pytest.mark.parametrize("section", CLOSED)
def test_a_line_comes_before_whatever_could_change_it(section, place):
    text = place(f"# Shop\n\n## Commits\n\n{section}\n\n## Money\n")
    _, _, own, *_ = SyntaxTreeNode(MarkdownIt().parse(text)).children
    first = own.children[0]
    assert own.type == "bullet_list"
    assert [block.children[0].content for block in first.children] == [RULE]
    assert len(own.children) == 1 or section.startswith("- Never:")
    assert f"\n{section}\n" in text


def test_later_lines_join_the_list_that_the_first_one_started():
    text = insert_line(remembered("## Commits\n\nNever:\n\n- Amend.\n"), "Sign each commit.")
    assert text == f"## Commits\n\n- {RULE}\n- Sign each commit.\n\nNever:\n\n- Amend.\n"


@pytest.mark.parametrize(
    "headings",
    [
        "## Never",
        "# Shop\n## Don'ts",
        "# Shop\n## Do not commit",
        "# Shop\n## ❌ Commits",
        "# Shop\n## Never\n### Git",
        "# Shop\n## Never\n### Notes",
        "## Never\n### Git",
        "# Never\n## Git\n# Always",
        "# Shop\n## 禁止提交",
        "# Shop\n## コミット禁止",
        "# Shop\n## Git: нельзя",
    ],
)
def test_soul_chooses_no_heading_that_it_cannot_vouch_for(headings):
    before = f"{headings}\n- Amend.\n"
    for line in ("Commit often, never late.", "提交信息用中文"):
        for text in (
            insert_line(before, line),
            Selection(f"- {line}", range(1)).added_to(before, None),
        ):
            outline = Outline(text)
            own = outline.headings[-1]
            assert text.startswith(before)
            assert [h.title for h in outline.paths[own] if h.title != "Shop"] == [
                heading_for(Outline(before), line)
            ]


def test_a_person_may_choose_such_a_heading():
    assert (
        insert_line("## Never\n- Amend.\n", "Rebase.", "Never") == "## Never\n- Amend.\n- Rebase.\n"
    )


def test_the_same_words_after_never_are_not_the_rule(soul, project):
    file = project / "AGENTS.md"
    file.write_bytes(b"\xef\xbb\xbf## Git\r\n\r\nNever:\r\n\r\n- Commit to main.\r\n")
    soul.lines.remember("Commit to main.", ProjectMemory(project))
    assert file.read_bytes() == (
        b"\xef\xbb\xbf## Git\r\n\r\n- Commit to main.\r\n\r\nNever:\r\n\r\n- Commit to main.\r\n"
    )


@pytest.mark.parametrize(
    ("source", "arrived"),
    [
        ("Never:\n\n- Amend.\n- Rebase.\n", "- Be brief.\n\nNever:\n\n- Rebase.\n"),
        ("- Never:\n  - Amend.\n  - Rebase.\n", "- Be brief.\n- Never:\n  - Rebase.\n"),
        ("- Never:\n- Amend.\n- Rebase.\n", "- Be brief.\n\nNever:\n\n- Rebase.\n"),
        ("## Don'ts\n- Amend.\n- Rebase.\n", "- Be brief.\n\n## Don'ts\n- Rebase.\n"),
        ("## Git\nRules:\n- Amend.\n- Rebase.\n", "- Be brief.\n- Rebase.\n"),
    ],
)
def test_a_line_that_is_sent_away_takes_its_lead_in_along(soul, project, source, arrived):
    file, about_you = project / "AGENTS.md", soul.memory.about_you_file
    file.write_text(source, encoding="utf-8")
    soul.lines.remember("Be brief.", ABOUT_YOU)
    move(soul, "Rebase.", ProjectMemory(project), ABOUT_YOU)
    assert about_you.read_text(encoding="utf-8") == arrived
    assert file.read_text(encoding="utf-8") == source[: source.index("Amend.")] + "Amend.\n"


def test_a_rule_that_replaces_another_does_not_inherit_its_setting():
    text = supersede_line(
        "## Don'ts\n- Never use pnpm.\n- Amend.\n", "Never use pnpm.", "Use pnpm."
    )
    assert text == "## Don'ts\n- Amend.\n\n## Notes\n\n- Use pnpm.\n"
    assert supersede_line("- Use npm.\n- B.\n", "Use npm.", "Use pnpm.") == "- Use pnpm.\n- B.\n"
