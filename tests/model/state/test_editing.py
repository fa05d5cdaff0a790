from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from soul.model.base.messages import SoulError
from soul.model.state.editing import clear_fields, read_fields, set_body, set_fields
from soul.model.state.reading import parse_state

STATE = """\
---
# kept by hand
owner: {name: ana, since: 2020}
task:   'Move checkout'  # the big one
status: in-review
last_action: |  # header
  Ran the tests.
  # not a comment

next_steps:  # in order
# first
- "Declined cards"  # urgent
- Refunds
# about the version
version: 1.10
---
## Context
task: not a field
"""
COMMENTS = ("kept by hand", "the big one", "header", "in order", "first", "urgent", "about the")
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
texts = st.text() | st.text("ab :#-'\"[]{}\\\n|>*&!%,")


def test_one_field_changes_and_nothing_else():
    assert set_fields(STATE, {"task": "It's done"}) == STATE.replace("Move checkout", "It''s done")


def test_a_block_value_is_replaced_and_its_comment_stays():
    old = "|  # header\n  Ran the tests.\n  # not a comment\n"
    assert set_fields(STATE, {"last_action": "Shipped"}) == STATE.replace(
        old, "Shipped  # header\n"
    )


def test_steps_move_with_their_comments():
    edited = set_fields(STATE, {"next_steps": ["Refunds", "Docs", "Declined cards"]})
    steps = '# in order\n- Refunds\n- Docs\n# first\n- "Declined cards"  # urgent\n# about the'
    assert steps in edited


def test_a_list_on_one_line_stays_on_one_line():
    edited = set_fields("---\nnext_steps: [a, b] # c\n---\n", {"next_steps": ["x, y"]})
    assert edited == '---\nnext_steps: ["x, y"] # c\n---\n'


@pytest.mark.parametrize("value", ["no", "1.10", "12:30", "0123", "null", "2026-01-01", "修复 🎉"])
def test_values_stay_strings_for_any_reader(value):
    edited = set_fields("", {"task": value, "next_steps": [value]})
    assert yaml.safe_load(edited.split("---")[1]) == {"task": value, "next_steps": [value]}
    assert value in edited


def test_an_unknown_status_is_kept_but_never_written():
    assert set_fields(STATE, {"status": "in-review"}) == STATE
    with pytest.raises(SoulError, match="active, blocked or done"):
        set_fields(STATE, {"status": "paused"})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"next_steps": "one"}, "list of strings"),
        ({"next_steps": [1]}, "list of strings"),
        ({"task": 3}, "must be a string"),
        ({"updated": "soon"}, "must be a time"),
        ({"tsak": "x"}, "no field tsak"),
    ],
)
def test_writes_are_validated(changes, cause):
    with pytest.raises(SoulError, match=cause):
        set_fields(STATE, changes)


def test_a_key_keeps_its_spelling_and_a_new_key_its_neighbours_indent():
    edited = set_fields("---\n  Next Steps:\n---", {"next_steps": ["a"], "task": "b"})
    assert edited == "---\n  Next Steps:\n    - a\n  task: b\n---"


@pytest.mark.parametrize("text", ["# Notes\n\nHalf way.\n", "---\n\n# Notes\n\nText\n\n---\nMore"])
def test_free_form_text_is_never_overwritten(text):
    assert set_fields(text, {"task": "A"}) == f"---\ntask: A\n---\n\n{text}"
    assert clear_fields(text) == text


@pytest.mark.parametrize("source", ["{task: a, other: b}", "? task\n ", "? task\n: a", "?"])
def test_front_matter_that_cannot_be_spliced_is_refused(source):
    with pytest.raises(SoulError, match="by hand"):
        set_fields(f"---\n{source}\n---\n", {"task": "c"})


def test_the_body_changes_alone():
    assert set_body(STATE, "New\n") == STATE.partition("## Context")[0] + "New\n"
    assert set_body("---\ntask: a\n---", "New") == "---\ntask: a\n---\nNew"


@quick
@given(
    st.lists(
        st.tuples(st.sampled_from(["project", "task", "last_action"]), texts)
        | st.tuples(
            st.just("next_steps"),
            st.lists(texts.filter(str.strip) | st.just("Refunds"), max_size=4).map(tuple),
        ),
        max_size=4,
    )
)
def test_any_edits_read_back_and_keep_the_rest(edits):
    text, expected = STATE, asdict(read_fields(STATE))
    for key, value in edits:
        text = set_fields(text, {key: value})
        expected[key] = value
    state = parse_state(Path("SESSION_STATE.md"), text)
    assert asdict(state.fields) == expected
    assert state.body == "## Context\ntask: not a field\n"
    assert all(f"# {comment}" in text for comment in COMMENTS)
    assert "owner: {name: ana, since: 2020}\n" in text
    assert "\nversion: 1.10\n" in text
