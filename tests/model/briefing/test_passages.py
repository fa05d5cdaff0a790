import pytest

from soul.model.briefing.prefix.passages import Held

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
        ("## Money\n", ""),
    ],
)
def test_a_missing_line_comes_with_what_it_stands_under(lacking, missing):
    assert Held([GUIDE.replace(lacking, "")]).missing_part(GUIDE) == missing


def test_a_text_that_is_wholly_missing_is_left_as_it_is():
    assert Held(["# Shop\n\nSomething else."]).missing_part(GUIDE) == GUIDE.strip()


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
    assert Held([held]).missing_part(text) == ""


@pytest.mark.parametrize(
    "held", ["- Never use tabs.", "Old\n<!--\n- Use tabs.\n-->", "Old\n```\n- Use tabs.\n```"]
)
def test_a_line_is_not_held_as_part_of_something_else(held):
    assert Held([held]).missing_part("- Use tabs.") == "- Use tabs."


def test_a_heading_with_nothing_under_it_is_a_line_like_any_other():
    assert Held(["- 用 pnpm。"]).missing_part("# 不要强推\n# 工具\n- 用 pnpm") == "# 不要强推"


def test_the_first_gap_may_be_inside_a_line():
    assert Held(["- One.\n- Tw"]).first_gap("- One.\n- Two.\n") == len("- One.\n- Tw")
    assert Held(["- Two.", "- One."]).first_gap("- One.\n- Two.\n") is None


@pytest.mark.parametrize("text", ["- Never, on any day,\n  Push to main.", "Never\npush to main."])
def test_a_wrapped_line_comes_whole_unless_all_of_it_is_held(text):
    first, second = text.split("\n")
    assert Held([f"Other.\n\n{first}"]).missing_part(f"Other.\n\n{text}") == text
    assert Held([first, second]).missing_part(text) == ""
    assert Held([text]).missing_part(second) == ""
