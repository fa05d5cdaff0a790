import shutil

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from soul.model.memory.document import Document


@pytest.fixture
def path(project):
    (project / "AGENTS.md").write_bytes(b"- one\n")
    return project / "AGENTS.md"


@pytest.fixture
def open_document(soul, path):
    return lambda: Document(soul.storage, soul.memory, path)


def test_saving_merges_what_an_agent_wrote_meanwhile(open_document, path):
    document = open_document()
    document.text += "- typed\n"
    path.write_bytes(b"- one\n- agent\n")
    document.save()
    assert path.read_text() == document.text == "- one\n- agent\n- typed\n"
    assert not document.conflicts


def test_a_conflict_keeps_both_and_is_reported(open_document, path):
    document = open_document()
    document.text = "- mine\n"
    path.write_bytes(b"- theirs\n")
    document.refresh()
    assert (document.text, document.conflicts) == ("- theirs\n- mine\n", (0,))


def test_typing_that_could_not_be_saved_comes_back_next_time(open_document, path, project):
    document = open_document()
    document.text += "- typed\n"
    shutil.rmtree(project)
    document.refresh()
    document.save()
    assert "no longer exists" in str(document.problem)
    project.mkdir()
    path.write_bytes(b"- zero\n- one\n")
    reopened = open_document()
    reopened.save()
    assert path.read_text() == "- zero\n- one\n- typed\n"
    assert not open_document().unsaved


def test_a_file_in_an_unclear_encoding_opens_read_only(open_document, path):
    path.write_bytes("中文的约定和规则".encode() + b"\xff")
    document = open_document()
    assert document.text.startswith("中文")
    assert not document.editable
    assert "not UTF-8" in str(document.problem)


STEPS = ["type", "append", "away", "back", "refresh", "save", "reopen"]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(STEPS), max_size=9))
@example(["away", "refresh", "back", "refresh", "save"])
def test_no_order_of_events_loses_a_line_or_writes_without_typing(open_document, path, steps):
    """A file may be away for a while, as when another branch is checked out."""
    path.write_bytes(b"- one\n")
    away, document, wanted = path.with_name("away"), open_document(), {"- one"}
    for number, step in enumerate([*steps, "back", "refresh", "save"]):
        if step == "type" and not away.exists():
            document.text += f"- typed {number}\n"
            wanted.add(f"- typed {number}")
        elif step == "append" and not away.exists():
            path.write_bytes(path.read_bytes() + b"- agent %d\n" % number)
            wanted.add(f"- agent {number}")
        elif step == "away" and not away.exists() and not document.unsaved:
            path.rename(away)
        elif step == "back" and away.exists():
            assert not path.exists()
            away.rename(path)
        elif step == "reopen":
            document.keep_draft()
            document = open_document()
        elif step in ("refresh", "save"):
            getattr(document, step)()
    assert sorted(path.read_text().splitlines()) == sorted(wanted)


def test_a_final_newline_is_kept_so_that_appends_start_their_own_line(open_document, path):
    document = open_document()
    document.text += "- half"
    document.save()
    assert path.read_bytes() == b"- one\n- half\n"
    path.write_bytes(b"no final newline")
    document.refresh()
    document.text += " still"
    document.save()
    assert path.read_bytes() == b"no final newline still"


def test_a_file_that_was_just_emptied_is_waited_for(open_document, path, clock):
    document = open_document()
    path.write_bytes(b"")
    assert document.is_being_rewritten
    clock.advance(seconds=4)
    assert not document.is_being_rewritten


def test_a_key_does_not_undo_lines_that_a_save_has_just_brought_in(soul, project):
    path = project / "AGENTS.md"
    path.write_text("- First.\n- Last.\n")
    document = Document(soul.storage, soul.memory, path)
    document.edit("- First!\n- Last.\n")
    path.write_text("- First.\n- Last.\n- Theirs.\n")
    document.save()
    document.edit("- First!!\n- Last.\n")  # the editor has not shown their line yet
    document.save()
    assert path.read_text() == document.show() == "- First!!\n- Last.\n- Theirs.\n"
