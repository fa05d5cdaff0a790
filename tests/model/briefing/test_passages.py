import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soul.model.briefing.prefix.chunks import KnownText

GUIDE = """\
# Shop

## Money

- Prices are in cents.
- Round half to even.

## Git

- Never:
  - push to main
  - force a push

```sh
# not a heading
make test
```

| Task | Command |
| --- | --- |
| Lint | make lint |
| Ship | make ship |
"""


@pytest.mark.parametrize(
    ("lacking", "missing"),
    [
        ("- Round half to even.\n", "# Shop\n\n## Money\n- Round half to even."),
        ("  - force a push\n", "# Shop\n\n## Git\n\n- Never:\n  - force a push"),
        ("make test\n", "# Shop\n\n## Git\n\n```sh\n# not a heading\nmake test\n```"),
        (
            "| Ship | make ship |\n",
            "# Shop\n\n## Git\n\n| Task | Command |\n| --- | --- |\n| Ship | make ship |",
        ),
        ("## Money\n", "# Shop\n\n## Money\n\n- Prices are in cents.\n- Round half to even."),
    ],
)
def test_a_missing_line_comes_with_what_it_stands_under(lacking, missing):
    assert KnownText([GUIDE.replace(lacking, "")]).missing_part(GUIDE) == missing


def test_a_text_that_is_wholly_missing_is_left_as_it_is():
    assert KnownText(["# Shop\n\nSomething else."]).missing_part(GUIDE) == GUIDE.strip()


@pytest.mark.parametrize(
    "held",
    [
        "* Use pnpm for @shop/web, never npm",
        "1. use  pnpm for `@shop/web`, never npm.",
        "- Use pnpm for @shop/web,\n  never npm.",
        "Use pnpm\u200b for @shop/web, never npm.",
    ],
)
def test_a_line_is_known_again_after_it_was_saved_elsewhere(held):
    text = "<!-- Generated\nby a tool -->\n## Tools\n\n---\n- Use pnpm for @shop/web, never npm.\n"
    assert KnownText([f"## Tools\n{held}"]).missing_part(text) == ""


@pytest.mark.parametrize(
    "held",
    [
        "- Never use tabs.",
        "Old\n<!--\n- Use tabs.\n-->",
        "# Old <!-- until May\n\n---\n- Use tabs.\n-->",
        "- Old <!-- until May\n- Use tabs.\n-->",
        "Old\n```\n- Use tabs.\n```",
        "- ```\n- Use tabs.\n```",
        "---\nnever:\n\n- Use tabs.\n---\n",
        "> - Use tabs.",
        "Never:\n- Use tabs.",
        "Never:\n\nUse tabs.",
        "Do none of these.\n\n- Push.\n- Use tabs.",
        "<never>\n- Use tabs.\n</never>",
        "- In Makefiles\n  - Use tabs.",
        "# Never\n- Use tabs.",
        "## 禁止\n\nPush.\n\nUse tabs.",
        "Never\n=====\n\nPush.\n\nUse tabs.",
        "**Go**\n\nPush.\n\nUse tabs.",
        "Do not\nuse tabs.",
        "Do not, in Python,\nUse tabs.",
    ],
)
def test_a_line_is_not_held_as_part_of_something_else(held):
    assert KnownText([held]).missing_part("- Use tabs.") == "- Use tabs."


def test_a_heading_with_nothing_under_it_is_a_line_like_any_other():
    assert (
        KnownText(["# 工具\n- 用 pnpm。"]).missing_part("# 不要强推\n# 工具\n- 用 pnpm")
        == "# 不要强推"
    )


def test_the_first_gap_may_be_inside_a_line():
    assert KnownText(["- One.\n- Tw"]).first_gap("- One.\n- Two.\n") == len("- One.\n- Tw")
    assert KnownText(["- Two.", "- One."]).first_gap("- One.\n- Two.\n") is None


@pytest.mark.parametrize("text", ["- Never, on any day,\n  Push to main.", "Never\npush to main."])
def test_a_wrapped_line_comes_whole(text):
    lines = text.split("\n")
    assert KnownText([*lines, "Other."]).missing_part(f"{text}\n\nOther.") == text


@pytest.mark.parametrize(
    ("held", "text"),
    [
        ("## Go\n- Test first.", "## Python\n- Test first."),
        ("- Force a push.", "Never:\n- Force a push."),
        ("- Force a push.", "## Never\n- Force a push."),
        ("# Go\n## Tests\n- Run them.\n# Python", "# Python\n## Tests\n- Run them."),
    ],
)
def test_the_same_words_under_something_else_are_another_line(held, text):
    assert KnownText([held]).missing_part(text) == text


@pytest.mark.parametrize(
    ("held", "text"),
    [
        ("# CLAUDE.md\n- Be brief.", "# AGENTS.md\n\n- Be brief."),
        ("# For Claude\n## Style\n- Be brief.", "# For agents\n### Style\n- Be brief."),
        ("@AGENTS.md\n- Be brief.", "- Be brief."),
    ],
)
def test_a_documents_title_does_not_change_its_lines(held, text):
    assert KnownText([held]).missing_part(text) == ""


def test_a_supplied_line_does_not_fall_under_the_lead_in_before_it():
    text = "Never:\n- Push.\n\n---\n\n- Be brief.\n- Test."
    given = KnownText(["- Be brief."]).missing_part(text)
    assert given == "Never:\n- Push.\n\n---\n- Test."
    assert KnownText([given, "- Be brief."]).first_gap(text) is None


LINES = st.sampled_from(
    [
        *("# A", "# B", "## A", "## B", "**A**", "Never:", "Some prose.", "lower case", "A,"),
        *("- one", "- two:", "  - one", "  - two", "", "", "---", "| a |", "| - |", "```\nx\n```"),
    ]
)
TEXTS = st.lists(LINES, max_size=10).map("\n".join).map(str.strip)


@settings(max_examples=1500)
@given(TEXTS, TEXTS)
def test_what_is_held_and_what_is_supplied_make_up_the_whole(held, text):
    supplied = KnownText([held]).missing_part(text)
    assert KnownText([held, supplied]).missing_part(text) == ""
