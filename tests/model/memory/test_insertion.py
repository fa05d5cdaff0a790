import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soul.model.base.merge import hunks
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.memory.markdown.insertion import (
    clean_line,
    heading_for,
    insert_line,
    remove_line,
    replace_line,
)
from soul.model.memory.markdown.outline import Outline

BLOCKS = [
    "# Title",
    "## Testing",
    "Rules\n-----",
    "",
    "",
    "Some prose.",
    "- item",
    "* starred\n  - nested",
    "1. first",
    "```sh\n# not a heading\n- not an item\n```",
    "````\n```",
    "<!-- tool:begin -->\n## Testing\n- theirs\n<!-- tool:end -->",
    "<!-- never closed",
    "> quoted",
    "| a |\n| - |",
    "---",
    "<div>",
]
documents = st.builds(
    lambda front, blocks, end: front + "\n".join(blocks) + end,
    st.sampled_from(["", "---\nrules:\n- a\n---\n"]),
    st.lists(st.sampled_from(BLOCKS), max_size=7),
    st.sampled_from(["", "\n"]),
)


@given(documents, st.sampled_from(["Write tests first.", "Be kind.", "```", "# no heading"]))
def test_an_insertion_only_adds_and_lands_in_prose(text, typed):
    line = clean_line(typed)
    result = insert_line(text, line)
    before, after = Outline(text), Outline(result)
    assert all(hunk.start == hunk.end for hunk in hunks(before.lines, after.lines))
    (number,) = (n for n, written in enumerate(after.lines) if written.endswith(f" {line}"))
    assert after.is_prose(number)
    assert number < after.unclosed_from


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    documents,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.lists(st.sampled_from(["Write tests first.", "Be kind.", "先写测试"]), unique=True),
)
def test_each_undo_brings_back_the_very_bytes(soul, text, ending, codec, lines):
    path = soul.memory.file_of(ABOUT_YOU)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.replace("\n", ending).encode(codec))
    earlier = []
    for line in lines:
        earlier.append(path.read_bytes())
        soul.lines.remember(line, ABOUT_YOU)
        assert line in path.read_bytes().decode(codec)
    while earlier:
        soul.memory.undo()
        assert path.read_bytes() == earlier.pop()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "- Run the tests first.\n"),
        ("* a", "* a\n* Run the tests first.\n"),
        ("Prose.\n", "Prose.\n\n## Notes\n\n- Run the tests first.\n"),
        ("## Testing\n* a\n## Git\n", "## Testing\n* a\n* Run the tests first.\n\n## Git\n"),
        ("## Tests\n- a\n\n- b\n", "## Tests\n- a\n\n- b\n\n- Run the tests first.\n"),
        ("## 测试\n+ a\n  - b\n\nEnd\n", "## 测试\n+ a\n  - b\n+ Run the tests first.\n\nEnd\n"),
        ("# A\n## B\n", "# A\n## B\n\n## Notes\n\n- Run the tests first.\n"),
        ("A\n=\n\nB\n-\n", "A\n=\n\nB\n-\n\nNotes\n-----\n\n- Run the tests first.\n"),
        ("```\nopen\n", "## Notes\n\n- Run the tests first.\n\n```\nopen\n"),
        ("- Run the tests first.\n", "- Run the tests first.\n"),
    ],
)
def test_a_line_follows_the_style_of_its_file(before, after):
    assert insert_line(before, "Run the tests first.") == after


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<!-- TOOL:START -->", "<!-- TOOL:END -->"),
        ("<!-- BEGIN TOOL INTEGRATION v:1 -->", "<!-- END TOOL INTEGRATION -->"),
        ("<!-- tool -->", "<!-- /tool -->"),
        ("<tool-guidelines>", "</tool-guidelines>"),
        ("# >>> tool >>>", "# <<< tool <<<"),
    ],
)
def test_another_tools_block_is_never_entered(opening, closing):
    block = f"{opening}\n\n## Testing\n\n- theirs\n\n{closing}\n"
    assert insert_line(block, "Test it.") == f"{block}\n## Notes\n\n- Test it.\n"


def test_replacing_and_removing_touch_one_item_and_keep_its_children():
    text = "1. Install with\n   npm.\n   - child\n2. Other\n"
    assert replace_line(text, "Install with npm.", "Use pnpm.") == (
        "1. Use pnpm.\n   - child\n2. Other\n"
    )
    assert remove_line(text, "Other") == "1. Install with\n   npm.\n   - child\n"


@pytest.mark.parametrize("typed", ["1. first", "> quoted", "<details> are fine", "- listed", "---"])
def test_a_line_that_looks_like_markup_is_added_once(typed):
    once = insert_line("", clean_line(typed))
    assert insert_line(once, clean_line(typed)) == once


@pytest.mark.parametrize(
    ("title", "fits"),
    [
        ("Testing guidelines", True),
        ("Build, test and development commands", True),
        ("Coding rules", True),
        ("TurnRecord tests", False),
        ("Review rules", False),
        ("Git rules", False),
    ],
)
def test_a_narrower_heading_would_change_the_rules_scope(title, fits):
    outline = Outline(f"# Title\n## {title}\n- a\n")
    assert heading_for(outline, "Always run the tests.") == (title if fits else "Notes")


@pytest.mark.parametrize(
    "listing",
    [
        "## Tests\n- `tests/unit/` - quick\n- `tests/e2e/` - slow\n- `run.py`: all\n",
        "## Directory structure\n### Tests\n- Quick ones\n- Slow ones\n",
    ],
)
def test_a_rule_stays_out_of_a_listing_of_files(listing):
    text = f"# shop\n{listing}## Conventions\n- Money is cents.\n"
    assert (
        insert_line(text, "Never mock the database in tests.")
        == f"{text}- Never mock the database in tests.\n"
    )
