"""A broken file leaves its last good state in force, and a person's own files are left alone."""

import json

import pytest
from msgspec.structs import replace

from soul.model.core import Soul
from soul.model.guards.store import Guard, GuardList
from soul.model.memory.destinations import ABOUT_YOU, RULES, OnlyMe
from soul.model.memory.document import Document
from tests.model.briefing.helpers import call_hook, connect, injected, read, write

NPM = Guard("Use pnpm, not npm.", "npm")
CONFLICT = "<<<<<<< HEAD\r\n- Ours.\r\n=======\r\n- Theirs.\r\n>>>>>>> origin/main\r\n"
HARMS = {
    "half": lambda path: write(path, read(path)[:25]),
    "emptied": lambda path: write(path, ""),
    "blank": lambda path: write(path, "\ufeff\r\n"),
    "zeros": lambda path: write(path, bytes(200)),
    "merge": lambda path: write(path, read(path) + CONFLICT),
    "misspelt": lambda path: write(path, read(path).replace('  "', '  "x', 1)),
    "rclone": lambda path: path.rename(f"{path}.conflict1"),
    "older rclone": lambda path: path.rename(f"{path}..path2"),
}


def notices(soul):
    return " ".join(str(notice.message) for notice in soul.storage.notices.all())


def is_refused(soul, project, tool="Bash", **arguments):
    return bool(
        call_hook(soul, "claude", "tool", cwd=project, tool_name=tool, tool_input=arguments)
    )


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("name", ["settings", "guards", "projects"])
def test_the_last_good_list_holds_until_the_file_is_fixed(soul, home, project, cli, name, harm):
    cli("settings", "set", "memoryFolder", home / "云盘")
    soul.guards.add(NPM, None)
    soul.memory.projects.update(project, lambda now: replace(now, sandbox=True))
    stores = (soul.storage.settings, soul.guard_file.store, soul.memory.projects.store)
    (path,) = (store.path for store in stores if store.path.stem == name)
    sound = path.read_bytes()
    HARMS[harm](path)
    for _ in range(2):
        assert NPM.rule in injected(soul, "claude", cwd=project)
        assert is_refused(soul, project, command="npm i")
        assert is_refused(soul, project, "Write", file_path=str(home / "a"))
    assert "last good version" in notices(soul)
    assert cli("remember", "I like tea.").status == 0
    write(path, sound)
    assert "I like tea." in injected(soul, "claude", cwd=project)
    assert "last good version" not in notices(soul)


def test_a_deleted_list_is_empty_and_does_not_come_back(soul, project):
    soul.guards.add(NPM, None)
    soul.storage.guards_file.unlink()
    assert not is_refused(soul, project, command="npm i")
    write(soul.storage.guards_file, "{")
    assert not is_refused(soul, project, command="npm i")


def test_a_sound_edit_by_hand_becomes_the_last_good_state(soul):
    path = write(soul.storage.settings.path, '{"theme": "dark", "future": 1}')
    soul.storage.settings.get()
    write(path, '{"theme": "light",}')
    assert Soul(soul.storage.locations).storage.settings.get().theme == "dark"


@pytest.mark.parametrize("harm", ["emptied", "rclone"])
def test_a_change_meanwhile_starts_from_the_last_good_list(soul, harm):
    soul.guards.add(NPM, None)
    HARMS[harm](soul.storage.guards_file)
    env = Guard("Never edit .env.", write=".env")
    soul.guard_file.store.update(GuardList((env,)).merged)
    assert set(soul.guard_file.store.require().guards) == {NPM, env}


def test_a_half_written_file_leaves_the_shell_hooked(soul, home, project):
    connect(soul, "claude")
    soul.guards.add(NPM, None)
    HARMS["half"](soul.storage.guards_file)
    soul.upkeep.catch_up()
    reply = call_hook(soul, "opencode", "start", cwd=project)["hookSpecificOutput"]
    assert "Bash" in read(home / ".claude/settings.json")
    assert json.loads(read(home / reply["guardsFile"]))["guards"][0]["command"] == "npm"


@pytest.fixture(params=["about you", "rules", "only me"])
def file(request, soul, project):
    place = {"about you": ABOUT_YOU, "rules": RULES, "only me": OnlyMe(project)}[request.param]
    soul.lines.remember(NPM.rule, place)
    soul.guards.add(NPM, project)
    return soul.memory.file_of(place)


@pytest.mark.parametrize("harm", ["merge", "rclone"])
def test_agents_get_the_last_good_text_during_a_conflict(soul, home, project, file, harm):
    connect(soul, "codex")
    write(file, CONFLICT) if harm == "merge" else HARMS[harm](file)
    soul.memory.notice_outside_edits()
    for _ in range(2):
        given = injected(soul, "claude", cwd=project)
        assert (NPM.rule in given, "<<<" in given, "Theirs" in given) == (True, False, False)
    assert "<<<" not in read(home / ".codex/AGENTS.md")
    assert is_refused(soul, project, command="npm i")
    assert "last text that Soul read" in notices(soul)
    write(file, "- Theirs.\n")
    assert "Theirs" in injected(soul, "claude", cwd=project)
    assert notices(soul) == ""


def test_the_editor_shows_the_conflict_itself(soul, file):
    write(file, CONFLICT)
    assert "<<<<<<<" in Document(soul.storage, soul.memory, file).text


def test_a_conflict_with_no_good_text_gives_both_sides_and_an_example_is_none(soul, project):
    write(soul.memory.about_you_file, CONFLICT)
    assert "- Ours.\n- Theirs.\n" in injected(soul, "claude", cwd=project)
    write(soul.memory.about_you_file, f"Resolve these:\n```\n{CONFLICT}```\n")
    assert "<<<<<<< HEAD" in injected(soul, "claude", cwd=project)


def test_both_sides_of_a_renamed_file_are_merged(soul, project, file):
    guards, text = soul.storage.guards_file, read(file)
    for number in (1, 2):
        write(file.with_name(f"{file.name}.conflict{number}"), f"{text}- Side {number}.\n")
        listed = json.loads(read(guards))["guards"] + [{"rule": "x", "write": f"{number}"}]
        write(guards.with_name(f"guards.json.conflict{number}"), json.dumps({"guards": listed}))
    file.unlink()
    guards.unlink()
    soul.upkeep.scan()
    assert read(file) == f"{text}- Side 1.\n- Side 2.\n"
    assert len(soul.guard_file.store.require().guards) == 3
    assert [*soul.storage.memory_folder.rglob("*.conflict?")] == []


OWN = {
    "projects/meeting-20260304.md": "- Budget\n",
    "projects/meeting-20260304 2.md": "- Budget\n- Hiring\n",
    "projects/meeting-20260304 (conflicted copy 2026-03-04).md": "- Budget\n- Lunch\n",
    "projects/{key} 2.md": "- Chess.\n",
    "projects/repositories 2.json": '{\n  "repositories": []\n}\n',
    "guards (1).json": '{\n  "guards": [\n{"rule": "x", "write": "y"}]\n}\n',
    "rules (conflict resolution 2026-03-04).md": "- Listen first.\n",
    "rules-laptop-THINKPAD.md": "- Dim the screen.\n",
    "rules-macbook.md": "- Tea.\n- Use brew.\n",
    "rules.md.bak": "- Tea.\n- Coffee.\n- Milk.\n",
    "system 2.md": "- Water.\n" + "".join(f"- Step {n} of slow thinking.\n" for n in range(9)),
}


def test_a_persons_own_files_are_never_merged(soul, project):
    soul.guards.add(NPM, project)
    write(soul.memory.file_of(RULES), "- Tea.\n- Coffee.\n- Milk.\n")
    write(soul.memory.about_you_file, "- Water.\n")
    folder, key = soul.storage.memory_folder, soul.memory.projects.private_file(project).stem
    for name, text in OWN.items():
        write(folder / name.format(key=key), text)
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    soul.upkeep.scan()
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_a_memory_folder_that_moves_meanwhile_keeps_its_own_copies(soul, home):
    storage, former = soul.storage, soul.storage.memory_folder
    write(former / "system.md", "- Tea.\n")
    write(home / "sync" / "system.md", "- Coffee.\n")

    def read_while_moving(path):
        storage.settings.update(lambda now: replace(now, memory_folder=str(home / "sync")))
        storage.last_good.copy_of(path)
        return read(path) if path.exists() else ""

    storage.last_good.keep(read_while_moving)
    assert storage.recall_memory(home / "sync" / "system.md") == "- Coffee.\n"
