"""A guard follows its line, also when the hook is the first to see the edit."""

import json
import os

import pytest

from soul.model.guards.store import Guard
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectMemory
from tests.model.briefing.helpers import call_hook, read, write
from tests.support.lines import move

NPM = Guard("Use pnpm, not npm.", "npm")


@pytest.fixture
def refusal(soul, project):
    def refusal(cwd=project):
        call = {"tool_name": "Bash", "tool_input": {"command": "npm i"}}
        reply = call_hook(soul, "claude", "tool", cwd=cwd, **call)
        return reply and reply["hookSpecificOutput"]["permissionDecisionReason"]

    return refusal


def notices(soul):
    return [str(notice.message) for notice in soul.storage.notices.all()]


def lose_the_database(soul):
    soul.storage.close()
    for file in soul.storage.locations.data.glob("soul.db*"):
        file.unlink()


@pytest.mark.parametrize("has_stories", [True, False])
@pytest.mark.parametrize(
    "text", ["Use pnpm not npm.", "Always use `pnpm`, never npm.", "Use pnpm here, and not npm!"]
)
def test_it_follows_a_rewording_and_keeps_its_id_and_count(soul, refusal, text, has_stories):
    guard = soul.guards.add(NPM, None)
    assert refusal()
    if not has_stories:  # as on a second machine
        lose_the_database(soul)
    write(soul.memory.about_you_file, f"- Be brief.\n- {text}\n")
    assert refusal()
    (state,) = soul.guards.all()
    assert (state.line.text, state.guard.id, notices(soul)) == (text, guard.id, [])
    assert soul.guards.stops.count(state.guard) == 2


def test_the_refusal_quotes_the_new_words_and_the_hook_has_them_stored(soul, refusal):
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, "- Always use pnpm, never npm.\n")
    assert "Always use pnpm, never npm." in refusal()
    assert "Always use pnpm, never npm." in read(soul.guard_file.path)


@pytest.mark.parametrize("text", ["Use npm, not pnpm.", "Use pnpm or npm.", "Use pnpm, not yarn."])
def test_a_line_that_now_asks_for_something_else_switches_it_off(soul, refusal, text):
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, f"- {text}\n")
    assert (refusal(), len(notices(soul))) == (None, 1)


def test_removing_the_line_switches_it_off_with_one_notice(soul, refusal):
    sibling = "- Use pnpm, not npm, in CI.\n"
    write(soul.memory.about_you_file, f"- {NPM.rule}\n{sibling}")
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, sibling)
    assert refusal() is None
    assert notices(soul) == [f"The guard of “{NPM.rule}” is off, since that line is gone."]
    write(soul.memory.about_you_file, f"- {NPM.rule}\n")
    assert ([state.is_on for state in soul.guards.all()], notices(soul)) == ([True], [])


def test_a_notice_that_was_read_does_not_come_back(soul, refusal):
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, "")
    soul.upkeep.catch_up()
    soul.storage.notices.clear(soul.storage.notices.all()[0].topic)
    assert (refusal(), notices(soul)) == (None, [])


def test_it_moves_into_a_project_and_undo_brings_it_back(soul, project, blog, refusal):
    soul.guards.add(NPM, None)
    before = read(soul.guard_file.path)
    soul.memory.projects.add(project)
    move(soul, NPM.rule, ABOUT_YOU, ProjectMemory(project))
    assert (bool(refusal()), refusal(blog), notices(soul)) == (True, None, [])
    assert soul.guards.all()[0].root == project
    soul.memory.undo()
    assert (read(soul.guard_file.path), bool(refusal(blog))) == (before, True)
    soul.memory.undo()
    assert soul.guard_file.all() == ()


def test_it_follows_a_cut_and_paste_there_and_back(soul, project, blog, refusal):
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, "")
    write(project / "AGENTS.md", f"- {NPM.rule}\n")
    assert (bool(refusal()), refusal(blog)) == (True, None)
    write(project / "AGENTS.md", "")
    write(soul.memory.about_you_file, f"- {NPM.rule}\n")
    assert refusal(blog)


def test_a_projects_older_copy_does_not_keep_it_on(soul, project, refusal):
    os.utime(write(project / "AGENTS.md", f"- {NPM.rule}\n"), (1e9, 1e9))
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, "")
    assert refusal() is None


def test_one_made_for_a_project_on_a_personal_line_stays_there(soul, project, blog, refusal):
    soul.lines.remember(NPM.rule, OnlyMe(project))
    move(soul, NPM.rule, OnlyMe(project), ABOUT_YOU)
    soul.guards.add(NPM, project)
    write(soul.memory.about_you_file, "- Always use pnpm, not npm.\n")
    assert (bool(refusal()), refusal(blog)) == (True, None)


def test_a_worktrees_wording_holds_there_and_is_not_stored(soul, project, worktree, refusal):
    soul.lines.remember(NPM.rule, ProjectMemory(project))
    guard = soul.guards.add(NPM, project)
    write(worktree / "AGENTS.md", "- Always use pnpm, not npm.\n")
    assert refusal(worktree)
    assert soul.guard_file.all() == (guard,)


def test_a_guard_that_is_synced_before_its_line_is_not_changed_back(soul, refusal):
    soul.guards.add(NPM, None)
    os.utime(soul.memory.about_you_file, (1e9, 1e9))
    synced = json.dumps({"guards": [{"rule": "Always use pnpm, not npm.", "command": "npm"}]})
    write(soul.guard_file.path, synced)
    assert (bool(refusal()), read(soul.guard_file.path)) == (True, synced)


def test_unknown_fields_stay_when_guards_come_follow_and_are_merged(soul):
    soul.lines.remember(NPM.rule, ABOUT_YOU)
    own = {"rule": NPM.rule, "command": "npm", "unless": [{"argument": "ci"}]}
    write(soul.guard_file.path, json.dumps({"version": 9, "guards": [own]}))
    added = soul.guards.add(Guard("Never edit .env.", write=".env"), None)
    write(soul.memory.about_you_file, "- Always use pnpm, not npm.\n- Never edit .env.\n")
    theirs = {"rule": "No yarn.", "command": "yarn", "after": "lint"}
    copy = soul.storage.memory_folder / "guards.sync-conflict-20260304-090000.json"
    write(copy, json.dumps({"guards": [theirs]}))
    soul.upkeep.catch_up()
    stored = json.loads(read(soul.guard_file.path))
    yarn, npm, env = stored["guards"]
    assert (stored["version"], yarn, env) == (9, theirs, {"rule": added.rule, "write": ".env"})
    assert (npm["rule"], npm["unless"]) == ("Always use pnpm, not npm.", own["unless"])
