from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soul.model.state.fields import Fields, parse_time
from soul.model.state.front_matter import locate, simple_entries
from soul.model.state.reading import parse_state
from soul.model.state.syntax import parse


def read(source, modified=0.0):
    return parse_state(Path("SESSION_STATE.md"), f"---\n{source}\n---\nBody\n", modified)


def test_values_stay_as_written():
    state = read("project: no\ntask: 1.10\nlast_action: 12:30\nnext_steps: [0123, on]")
    assert state.fields == Fields("no", "1.10", "", "12:30", ("0123", "on"))
    assert (state.body, state.problems) == ("Body\n", ())


def test_keys_and_status_are_read_in_any_case():
    state = read("Task: A\nSTATUS: Blocked\nlastAction: B\nNext Steps:\n- Fix: the cart\n-")
    assert state.fields == Fields("", "A", "blocked", "B", ("Fix: the cart",))


def test_a_tab_or_a_pasted_space_may_follow_the_key():
    assert read("task:\xa0A\nstatus:\tdone").fields == Fields(task="A", status="done")


def test_an_emoji_escaped_by_a_json_writer_is_whole():
    assert read(r'task: "\ud83c\udf89"').fields.task == "🎉"


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("project: a\ntask: Fix: it", 3, "in quotes"),
        ('task: "open\nstatus: done', 2, "quoted scalar"),
        ("task: a\nnext_steps: [a\nstatus: done", 3, "flow sequence"),
        ("project: a\ntask：结账\nstatus: done", 3, "with its space"),
        ("task:a\nstatus: done", 2, "with its space"),
        ("a: &x [1]\nb: *x", 3, "aliases are not allowed"),
        ("task: a\nTask: b", 3, "task appears twice"),
        ("- a\n- b", 2, "key: value"),
        ("task: a\nb: \x07", 3, "unacceptable character"),
        (r'task: "\U99999999"', 2, "Invalid YAML"),
        ("task: " + "[" * 50_000, 2, "nested more than 32"),
        ("task: " + "a" * 200_000, 2, "larger than 128 KB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_front_matter_names_its_line_and_cause(source, line, cause):
    state = read(source)
    assert state.error.line == line
    assert cause in str(state.error.cause)
    assert state.body == state.text


def test_unclosed_front_matter_is_broken_but_a_rule_on_top_is_free_form():
    assert "never closed" in str(parse_state(Path(), "---\ntask: a\n").error.cause)
    assert parse_state(Path(), "---\nJust notes.\n").free_form


def test_odd_values_are_read_and_reported():
    state = read("status: paused\nnext_steps: one\nupdated: 2026-13-45", modified=5.0)
    assert (state.fields.status, state.fields.next_steps) == ("paused", ("one",))
    assert [fault.line for fault in state.problems] == [2, 3, 4]
    assert (state.error, state.changed_at) == (None, 5.0)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-14T15:09:00.000Z",
        "2026-03-14t15:09:00z",
        "2026-03-14 23:09:00 +08:00",
        "2026/3/14 15:09 UTC",
        "2026年3月14日 23:09 GMT+8",
        "Sat, 14 Mar 2026 15:09:00 GMT",
        "March 14th, 2026 at 3:09 PM UTC",
        "14.03.2026 15:09Z",
        "3/14/2026 15:09 UTC",
    ],
)
def test_times_are_read_as_people_spell_them(spelling):
    assert parse_time(spelling) == datetime(2026, 3, 14, 15, 9, tzinfo=UTC).timestamp()


def test_an_ambiguous_date_is_not_guessed():
    assert parse_time("03/04/2026") is None


def test_a_bare_date_takes_its_hour_from_the_file():
    evening = datetime(2026, 3, 14, 23).timestamp()
    assert read("updated: 2026-03-14", evening).changed_at == evening
    assert read("updated: 2026-03-10", evening).changed_at == datetime(2026, 3, 10).timestamp()


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a:", "b: ", "- ", "  - ", "-", "# ", " ", ""]),
            st.sampled_from(["", "[]", "null", '"x"', "''", "x"])
            | st.text("a1 :#'\"-[,\\", max_size=5),
        ).map("".join),
        max_size=4,
    )
)
def test_the_quick_reader_agrees_with_pyyaml_or_stands_aside(lines):
    text = "\n".join(["---", "first:", *lines, "---"])
    front = locate(text)
    if (entries := simple_entries(text, front)) is not None:
        assert entries == [pair.entry for pair in parse(text, front)]
