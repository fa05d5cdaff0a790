"""What a project's memory file imports."""

import pytest

from tests.model.briefing.helpers import connect, injected, write
from tests.support.repositories import commit

RULE = "Never use default exports."


@pytest.fixture
def imports(project, home):
    files = {"docs/style.md": f"- {RULE}\n", ".gitignore": "notes.md\n", "notes.md": "- Mine.\n"}
    commit(
        project, files | {"CLAUDE.md": "@docs/style.md\n@notes.md\n@../private.md\n@~/diary.md\n"}
    )
    write(project.parent / "private.md", "- Mine.\n")
    write(home / "diary.md", "- Mine.\n")


def test_an_agent_that_misses_claude_md_gets_its_imports_but_none_from_outside(
    imports, soul, project
):
    connect(soul, "gemini")
    told = injected(soul, "gemini", cwd=project)
    assert (told.count(RULE), "Mine." in told) == (1, False)
    assert RULE not in injected(soul, "claude", cwd=project)


def test_an_imported_line_counts_as_saved(imports, say, cli, project):
    assert say(RULE) == []
    assert (
        "conflicts with" in cli("remember", "Always use default exports.", "--project", project).err
    )
