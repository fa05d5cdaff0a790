import pytest
from msgspec.structs import replace

from soul.model.projects.project import Reference


@pytest.fixture
def docs(home):
    (home / "接口 docs").mkdir()
    return home / "接口 docs"


def test_a_reference_is_readable_until_it_is_removed(cli, docs, project):
    assert cli("ref", "add", docs, "--note", "The\nAPI", "--json").json == [
        {"path": str(docs), "note": "The API"}
    ]
    answers = [cli("access", action, docs / "a.md").out for action in ("read", "write", "bash")]
    assert answers == ["allow\n", "deny\n", "ask\n"]
    assert cli("ref", "remove", docs, "--json").json == []
    assert cli("access", "read", docs / "a.md").out == "deny\n"
    assert list(project.iterdir()) == [project / ".git"]


def test_adding_a_folder_again_edits_its_note(cli, docs, home):
    (home / "link").symlink_to(docs)
    cli("ref", "add", docs, "--note", "Old")
    assert [row["note"] for row in cli("ref", "add", home / "link", "--json").json] == ["Old"]
    assert cli("ref", "add", docs, "--note", "New", "--json").json[0]["note"] == "New"


def test_missing_and_duplicate_folders_are_flagged(cli, soul, docs, home, project):
    listed = (Reference(docs), Reference(docs), Reference(home / "gone"))
    soul.memory.projects.update(project, lambda now: replace(now, reference_dirs=listed))
    problems = [row.get("problem") for row in cli("ref", "list", "--json").json]
    assert problems == [None, "The folder is listed twice.", "The folder is missing."]
    assert len(cli("ref", "remove", home / "gone", "--json").json) == 2


def test_mistakes_are_named(cli, home, project):
    assert "no folder" in cli("ref", "add", home / "typo").err
    assert "project itself" in cli("ref", "add", project).err
    assert "not a reference" in cli("ref", "remove", home).err
