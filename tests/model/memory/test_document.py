import shutil

import pytest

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
