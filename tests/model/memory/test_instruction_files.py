import shutil

import pytest

from soul.model.memory.sharing import keep_out_of_git, sharing_of
from tests.support.repositories import commit, git

FILES = {
    "AGENTS.md": "",
    "GEMINI.md": "",
    ".claude/rules/db/sql.md": "",
    ".cursor/rules/ui.mdc": "",
    ".github/copilot-instructions.md": "",
    ".github/instructions/go.instructions.md": "",
    "packages/接口/CLAUDE.md": "",
}
NOT_INSTRUCTIONS = {
    ".gitignore": "scratch/\n*.local.md\n",
    "README.md": "",
    "docs/NOT_AGENTS.md": "",
    "scratch/AGENTS.md": "",
    "vendor/lib/AGENTS.md": "",
}


@pytest.mark.parametrize("has_git", [True, False])
def test_all_are_found_and_what_git_ignores_is_left_out(soul, project, has_git):
    commit(project, FILES | NOT_INSTRUCTIONS | {"CLAUDE.local.md": ""})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    (project / "packages" / "AGENTS.md").touch()
    if not has_git:
        shutil.rmtree(project / ".git")
    found = soul.memory.instruction_files.of(project)
    assert found[0] == "AGENTS.md"
    assert sorted(found) == sorted([*FILES, "CLAUDE.local.md", "packages/AGENTS.md"])


def test_a_repositorys_own_settings_start_no_program(soul, project, home):
    commit(project, FILES)
    git(project, "config", "core.fsmonitor", f"touch {home}/started; true")
    assert len(soul.memory.instruction_files.of(project)) == len(FILES)
    assert not (home / "started").exists()


def test_a_line_in_any_of_them_counts_as_saved(say, project):
    commit(project, {"packages/api/AGENTS.md": "- Always use pnpm, never npm.\n"})
    assert say("Always use pnpm, never npm.") == []


def test_git_status_loses_the_state_file_and_undo_brings_it_back(soul, project):
    commit(project, {"AGENTS.md": ""})
    (state := project / "SESSION_STATE.md").touch()
    assert [sharing_of(project / "AGENTS.md"), sharing_of(state)] == ["tracked", "untracked"]
    keep_out_of_git(soul.memory, state)
    assert (git(project, "status", "--short"), sharing_of(state)) == ("", "ignored")
    soul.memory.undo()
    assert git(project, "status", "--short") == "?? SESSION_STATE.md\n"
