"""The memory folder travels: moving it, finding it from another home, and conflict copies."""

import json
import shutil
import socket
from functools import partial

import pytest
from msgspec.structs import replace

from soul.model.base.locations import Locations
from soul.model.core import Soul
from soul.model.memory.destinations import ABOUT_YOU, RULES, OnlyMe
from tests.model.briefing.helpers import injected, read, write
from tests.support.logs import ClaudeLog
from tests.support.repositories import clone, git, repository

URL = "git@example.com:team/shop.git"
NOTE = "My port is 4100."


@pytest.fixture
def laptop(tmp_path):
    home = tmp_path.resolve() / "laptop"
    with Soul(Locations(home, {}, home / "config", home / "data")) as soul:
        yield soul


@pytest.fixture
def synced(tmp_path, soul):
    soul.upkeep.folder_move.move(str(tmp_path / "synced"))
    return tmp_path / "synced"


@pytest.fixture
def shop(home):
    return repository(home / "work" / "shop", URL)


@pytest.fixture
def store(shop, laptop):
    """The laptop's clone of shop."""
    folder = laptop.storage.locations.home / "src" / "store"
    return clone(shop, folder, "https://example.com/team/shop")


def change(soul, root, **settings):
    soul.memory.projects.update(root, partial(replace, **settings))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_hook_finds_only_me_for_a_clone_that_soul_has_never_seen(
    soul, laptop, synced, shop, store
):
    soul.lines.remember(NOTE, OnlyMe(shop))
    laptop.storage.settings.update(partial(replace, memory_folder=str(synced)))
    assert NOTE in injected(laptop, "claude", cwd=store)
    assert laptop.prefix(store).text == soul.prefix(shop).text
    assert soul.memory.projects.private_file(shop).name.startswith("shop-")


def test_settings_travel_both_ways_and_paths_do_not(soul, laptop, synced, shop, store, home):
    soul.memory.projects.add_reference(shop, repository(home / "sdk"))
    soul.memory.projects.add(home / "sdk")
    change(soul, shop, name="茶店", sandbox=True, only_me=True)
    laptop.upkeep.folder_move.move(str(synced))
    there = laptop.memory.projects.get(store)
    assert (there.name, there.sandbox, there.only_me, there.reference_dirs) == (
        "茶店",
        True,
        True,
        (),
    )
    change(laptop, store, sandbox=False, watched=False)
    here = soul.memory.projects.get(shop)
    assert (here.name, here.sandbox, here.watched) == ("茶店", False, False)
    travelling = b"".join(contents(synced).values()).decode()
    assert (str(home) in travelling, "sdk" in travelling) == (False, False)


@pytest.mark.parametrize("fault", ["unplugged", "emptied", "broken", "outdated"])
def test_no_trouble_with_the_folder_lifts_a_restriction(fault, soul, laptop, synced, shop, store):
    file = synced / "projects" / "repositories.json"
    change(soul, shop, name="Shop")
    earlier = file.read_bytes()
    change(soul, shop, sandbox=True, watched=False)
    laptop.upkeep.folder_move.move(str(synced))
    if fault == "unplugged":
        shutil.rmtree(synced)
    else:
        file.write_bytes({"emptied": b"", "broken": b"<<<<<<<", "outdated": earlier}[fault])
    for machine, root in ((laptop, store), (soul, shop)):
        ClaudeLog(machine.storage.locations.home, root).turn("secret")
        assert machine.upkeep.scan().turns == 0
        assert machine.memory.projects.get(root).sandbox
    assert synced.exists() == (fault != "unplugged")


def test_two_machines_that_began_apart_end_with_one_only_me(soul, laptop, synced, shop, store):
    soul.lines.remember(NOTE, OnlyMe(shop))
    laptop.lines.remember("My port is 5200.", OnlyMe(store))
    change(laptop, store, watched=False)
    laptop.upkeep.folder_move.move(str(synced), laptop.storage.memory_folder)
    (file,) = synced.glob("projects/*.md")
    assert read(file) == f"- {NOTE}\n- My port is 5200.\n"
    assert laptop.memory.projects.private_file(store) == file
    assert not soul.memory.projects.get(shop).watched


def test_the_command_brings_the_files_into_an_empty_folder(cli, soul, project, home):
    about_you = b"\xef\xbb\xbf" + "- 用中文回答。\r\n".encode()
    old = write(soul.memory.about_you_file, about_you).parent
    cli("project", "set", "extraPrompt", NOTE)
    before = contents(old)
    assert cli("settings", "set", "memoryFolder", "~/dotfiles/soul").status == 0
    assert (home / "dotfiles/soul/system.md").read_bytes() == about_you
    assert cli("project", "show", "--json").json["extraPrompt"] == NOTE
    assert contents(old) == before


def test_the_command_merges_only_when_asked(cli, soul, home):
    old = write(soul.memory.about_you_file, "# Me\n- Tea.\n- Vim.\n\n# Work\n- Mine.\n").parent
    there = write(
        home / "sync/system.md", "# Me\r\n- Vim.\r\n- Tea.\r\n\r\n# Work\r\n- Theirs.\r\n"
    )
    assert f"--bring-from {old}" in cli("settings", "set", "memoryFolder", there.parent).err
    assert "Mine" not in read(there)
    cli("settings", "set", "memoryFolder", there.parent, "--bring-from", old)
    assert (
        there.read_bytes() == b"# Me\r\n- Vim.\r\n- Tea.\r\n\r\n# Work\r\n- Theirs.\r\n- Mine.\r\n"
    )


def test_a_file_is_no_memory_folder(cli, soul, home):
    assert "not a folder" in cli("settings", "set", "memoryFolder", write(home / "a", "")).err
    assert soul.storage.settings.get().memory_folder == ""


def test_an_old_extra_prompt_moves_into_only_me_once(cli, soul, project):
    projects = soul.memory.projects
    listed = {"projects": [{"path": str(project), "extraPrompt": "Ask first.\n先问。"}]}
    write(projects.store.path, json.dumps(listed))
    file = write(projects.private_file(project), f"{NOTE}\n")
    whole = f"{NOTE}\nAsk first.\n先问。"
    for _ in range(2):
        assert cli("project", "show", "--json").json["extraPrompt"] == whole
        cli("scan")
        assert (read(file), projects.get(project).extra_prompt) == (f"{whole}\n", "")
    cli("project", "set", "extraPrompt", "New.")
    assert read(file) == "New.\n"
    cli("undo")
    assert read(file) == f"{whole}\n"


@pytest.mark.parametrize(
    "mark",
    [
        " (Ana's conflicted copy 2026-03-04)",
        " (conflicted copy 2026-03-04 101500)",
        " (Ana 的冲突副本 2026-03-04)",
        ".sync-conflict-20260304-101500-ABCDEF7",
        "_box_Mar-04-101500-2026_Conflict",
        " (conflicted)",
        ".conflict1",
        "-DESKTOP-4F7K2QA",
        "-Ana's MacBook Pro",
        f"-{socket.gethostname().partition('.')[0]}",
        " 2",
        " (1)",
    ],
)
def test_a_conflict_copy_is_merged_and_undo_lasts(mark, cli, soul, project):
    soul.memory.projects.add(project)
    for file in (soul.memory.about_you_file, soul.memory.projects.private_file(project)):
        write(file, "- Tea.\r\n- Ours.\r\n")
        copy = write(file.with_stem(file.stem + mark), "- Tea.\n- 他们的。\n")
        assert "conflict copy" in cli("scan").err
        assert file.read_bytes().decode() == "- Tea.\r\n- Ours.\r\n- 他们的。\r\n"
        assert not copy.exists()
        cli("undo")
        assert cli("scan").err == ""
        assert file.read_bytes() == b"- Tea.\r\n- Ours.\r\n"
        (kept,) = soul.storage.locations.data.glob(f"merged/* {file.stem}*")
        assert read(kept) == "- Tea.\n- 他们的。\n"


def test_a_persons_own_files_are_no_conflict_copies(soul):
    folder = write(soul.memory.file_of(RULES), "# Rules\n- Tea.\n").parent
    for name in ("-python", "-OLD", " 2025", " (conflict resolution)", " copy", "-desktop-publish"):
        write(folder / f"rules{name}.md", "- Tea.\n- Mine.\n")
    write(folder / "rules 2.md", "# Rules\n- Chess.\n")
    before = contents(folder)
    soul.upkeep.scan()
    assert contents(folder) == before


def test_an_exclusion_in_a_conflict_copy_holds_in_the_same_scan(soul, laptop, shop, store, home):
    change(soul, shop, name="Shop")
    shutil.copytree(soul.storage.memory_folder, laptop.storage.memory_folder)
    change(laptop, store, watched=False)
    change(soul, shop, name="Tea shop")
    copy = (
        soul.storage.memory_folder / "projects" / "repositories (conflicted copy 2026-03-04).json"
    )
    shutil.copy(laptop.storage.memory_folder / "projects" / "repositories.json", copy)
    ClaudeLog(home, shop).turn("secret")
    assert (soul.upkeep.scan().turns, copy.exists()) == (0, False)
    assert soul.memory.projects.get(shop).name == "Tea shop"


def test_a_copy_that_cannot_be_read_stays_and_is_named(cli, soul):
    soul.lines.remember("Tea.", ABOUT_YOU)
    copy = write(soul.storage.memory_folder / "projects" / "repositories (1).json", "{")
    assert f"{copy} was not merged" in cli("scan").err
    assert copy.exists()


@pytest.mark.parametrize("is_seen_first", [False, True])
def test_imported_history_finds_this_machines_clone(
    is_seen_first, soul, laptop, shop, store, say, tmp_path
):
    say("Always run `make check` before a commit in this repo.", where=shop)
    change(soul, shop, name="Tea shop")
    soul.upkeep.transfer.export(tmp_path / "soul.jsonl")
    shutil.rmtree(shop)
    repository(shop, first_commit="Unrelated")  # the laptop has something else at that path
    if is_seen_first:
        laptop.memory.projects.add(store)
    laptop.upkeep.transfer.import_(tmp_path / "soul.jsonl")
    assert len(laptop.history.catalog.turns(store)) == 1
    assert laptop.history.catalog.turns(shop) == []
    ClaudeLog(laptop.storage.locations.home, store).turn("add a footer")
    laptop.upkeep.scan()
    assert [(p.path, p.name) for p in laptop.memory.projects.all()] == [(store, "Tea shop")]
    assert [card.destination.project for card in laptop.inbox.pending(store)] == [store]


def test_saving_does_not_start_a_second_folder_while_the_first_is_unplugged(cli, synced):
    synced.rmdir()
    for arguments in (("remember", "Tea."), ("project", "set", "extraPrompt", NOTE)):
        assert f"There is no folder {synced}" in cli(*arguments).err
    assert not synced.exists()


def test_notes_that_both_machines_made_apart_are_joined(soul, laptop, synced, shop, store):
    soul.lines.remember(NOTE, OnlyMe(shop))
    laptop.lines.remember("Ask before deploying.", OnlyMe(store))
    old = laptop.storage.memory_folder
    laptop.upkeep.folder_move.move(str(synced))
    laptop.upkeep.folder_move.move(str(synced), old)
    for text in (soul.prefix(shop).text, laptop.prefix(store).text):
        assert (NOTE in text, "Ask before deploying." in text) == (True, True)


@pytest.mark.parametrize("has_git", [True, False])
def test_without_a_remote_the_other_machine_asks_and_only_an_exclusion_goes_ahead(
    has_git, soul, laptop, synced, home
):
    (notes := home / "notes").mkdir()
    there = laptop.storage.locations.home / "notes"
    clone(repository(notes), there) if has_git else there.mkdir(parents=True)
    soul.lines.remember(NOTE, OnlyMe(notes))
    change(soul, notes, watched=False)
    laptop.upkeep.folder_move.move(str(synced))
    ClaudeLog(laptop.storage.locations.home, there).turn("secret")
    assert (laptop.upkeep.scan().turns, NOTE in injected(laptop, "claude", cwd=there)) == (0, False)
    assert laptop.memory.projects.question(there).name == "notes"
    laptop.upkeep.joining.join(there)
    assert NOTE in injected(laptop, "claude", cwd=there)
    change(laptop, there, watched=True)
    assert laptop.memory.projects.get(there).watched


def test_a_clone_that_is_pointed_elsewhere_takes_nothing_from_the_other_machine(
    soul, laptop, synced, shop, store
):
    soul.lines.remember(NOTE, OnlyMe(shop))
    laptop.upkeep.folder_move.move(str(synced))
    laptop.memory.projects.add(store)
    git(store, "remote", "set-url", "origin", "git@example.com:globex/shop.git")
    for _ in range(2):
        assert NOTE not in injected(laptop, "claude", cwd=store)
        assert NOTE in injected(soul, "claude", cwd=shop)
        laptop.upkeep.scan()


def test_a_renamed_remote_is_one_project_again_once_both_machines_have_it(
    soul, laptop, synced, shop, store
):
    soul.lines.remember(NOTE, OnlyMe(shop))
    laptop.upkeep.folder_move.move(str(synced))
    laptop.memory.projects.add(store)
    for machine, root in ((soul, shop), (laptop, store)):
        git(root, "remote", "set-url", "origin", "git@example.com:team/market.git")
        soul.upkeep.scan()
        laptop.upkeep.scan()
        assert NOTE in injected(machine, "claude", cwd=root)
    assert laptop.memory.projects.question(store) is None


def test_an_import_keeps_joined_folders_joined_and_can_part_them(soul, laptop, say, home, tmp_path):
    shop, blog = repository(home / "shop"), repository(home / "blog")
    say("fix the cart", where=shop)
    say("add a footer", where=blog)
    soul.upkeep.joining.join(blog, shop)
    soul.upkeep.transfer.export(tmp_path / "soul.jsonl")
    laptop.upkeep.transfer.import_(tmp_path / "soul.jsonl")
    assert len(laptop.history.catalog.turns(shop)) == 2
    laptop.upkeep.joining.part(blog)
    assert [turn.prompt for turn in laptop.history.catalog.turns(shop)] == ["fix the cart"]


def test_a_line_saved_after_both_sides_were_renamed_joins_the_others(cli, soul, project):
    cli("remember", "Tea.")
    file = soul.memory.about_you_file
    write(file.with_name("system.md.conflict2"), "- Tea.\n- Theirs.\n")
    file.rename(file.with_name("system.md.conflict1"))
    cli("remember", "Vim.")
    assert "- Tea.\n- Theirs.\n- Vim." in injected(soul, "claude", cwd=project)
