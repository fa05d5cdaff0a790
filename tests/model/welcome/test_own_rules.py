import pytest

from soul.model.memory.destinations import RULES
from soul.model.memory.markdown.carrying import passages_of
from tests.model.briefing.helpers import agent_files, read, write
from tests.support.demo import CLAUDE_RULES, CODEX_RULES


def bring_in(soul):
    soul.welcome.bring_in(soul.welcome.survey().rules)
    return read(soul.memory.about_you_file)


def test_rules_come_under_their_headings_once_and_one_undo_takes_them_back(soul, home):
    write(home / ".claude/CLAUDE.md", b"\xef\xbb\xbf" + CLAUDE_RULES.replace("\n", "\r\n").encode())
    write(home / ".codex/AGENTS.md", CODEX_RULES)
    before = agent_files(soul)
    whole = CLAUDE_RULES.replace("# CLAUDE.md", "- Prefer `rg` over grep.")
    assert bring_in(soul) == whole
    assert agent_files(soul) == before
    assert soul.welcome.survey().rules == ()
    assert str(soul.memory.undo()) == "Brought in 6 rules"
    assert not soul.memory.about_you_file.exists()


def test_what_about_you_has_stays_as_it_is_and_its_headings_are_used(soul, home):
    mine = "# Me\n\n## python\n- Always use uv, never pip.\n\n## Goals\nLearn Rust.\n"
    write(soul.memory.about_you_file, mine)
    write(soul.memory.file_of(RULES), "- Never commit unless I ask.\n")
    theirs = "## Python\n- Use uv, not pip.\n- Type every function.\n- Never commit unless I ask.\n"
    write(home / ".claude/CLAUDE.md", theirs)
    assert bring_in(soul) == mine.replace("pip.\n", "pip.\n- Type every function.\n")


@pytest.mark.parametrize(
    "text",
    [
        "## Python\n- Run the formatter.\n\n## Go\n- Run the formatter.\n",
        "When writing Go:\n- Wrap errors.\n- Avoid init().\n",
        "## Commands\n```sh\n# all of them\n@echo\n---\n```\n",
        "## Ports\n| App | Port |\n| --- | --- |\n| shop | 3000 |\n",
        "1. Plan first,\n   in writing.\n2. 然后写代码\n",
    ],
)
def test_a_rule_keeps_all_that_belongs_to_it(soul, home, text):
    write(home / ".claude/CLAUDE.md", text)
    assert bring_in(soul) == text


def test_subheadings_of_the_same_name_stay_apart(soul, home):
    text = "# Mine\n## Go\n### Tests\n- Use tables.\n## Python\n### Tests\n- Use fixtures.\n"
    write(home / ".claude/CLAUDE.md", text)
    assert bring_in(soul) == "## Go: Tests\n- Use tables.\n\n## Python: Tests\n- Use fixtures.\n"


def test_a_second_agents_rule_with_more_under_it_is_no_duplicate(soul, home):
    write(home / ".claude/CLAUDE.md", "- Write tests.\n")
    write(home / ".codex/AGENTS.md", "- Write tests.\n  - With pytest.\n")
    assert "  - With pytest." in bring_in(soul)


def test_imports_secrets_and_other_tools_blocks_stay_behind(soul, home):
    key = "ghp_" + "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5"
    block = "<!-- BEGIN tool -->\n- Generated.\n<!-- END tool -->"
    text = f"---\nname: x\n---\n@more.md\n\n- Be brief.\n\n{block}\n\n- Push with {key}.\n"
    write(home / ".claude/CLAUDE.md", text)
    first, second = bring_in(soul).splitlines()
    assert (first, second.startswith("- Push with"), key in second) == ("- Be brief.", True, False)


def test_rules_for_some_paths_only_do_not_become_rules_for_everything(soul, home):
    write(home / ".claude/rules/sql.md", '---\npaths: ["**/*.sql"]\n---\n- Use capitals.\n')
    write(home / ".claude/rules/tone.md", "- Be brief.\n")
    assert bring_in(soul) == "- Be brief.\n"


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("Cursor pagination", True),
        ("Claude Code", False),
        ("Codex global rules", False),
        ("Claude 配置", False),
    ],
)
def test_a_heading_is_dropped_only_if_it_names_the_agents_file(title, kept):
    (passage,) = passages_of(f"# {title}\n- Sort by id.\n")
    assert passage.heading == (title if kept else "")
