"""A project is its repository, wherever that lies."""

import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.memory.destinations import OnlyMe, ProjectFile, ProjectMemory
from soul.model.projects.checkout import read_checkout
from soul.model.projects.sandbox import Sandbox
from soul.model.storage.database.connection import Database
from soul.model.storage.files.files import Files
from tests.model.briefing.helpers import call_hook, injected, write
from tests.model.projects.conftest import URL, exclude, stored
from tests.support.logs import ClaudeLog
from tests.support.repositories import clone, commit, git, repository


def moved(shop):
    return shop.rename(shop.with_name("store"))


def moved_to_another_disk(shop):
    store = shutil.copytree(shop, shop.with_name("store"))
    shutil.rmtree(shop)
    return store


def cloned(shop):
    return clone(shop, shop.with_name("store"), URL if git(shop, "remote") else None)


def as_worktree(shop):
    git(shop, "worktree", "add", "-q", shop.with_name("store"))
    return shop.with_name("store")


WAYS = pytest.mark.parametrize("way", [moved, moved_to_another_disk, cloned, as_worktree])
HOSTED = pytest.mark.parametrize("shop", [URL], indirect=True)


@pytest.mark.parametrize(
    ("way", "shop"),
    [*product([moved, moved_to_another_disk, as_worktree], [URL, None]), (cloned, URL)],
    indirect=["shop"],
)
def test_all_of_a_project_follows(way, shop, furnish, belongings, soul, projects, say):
    furnish(shop)
    store = way(shop)
    assert belongings(store) == {True}
    assert "fix the cart" in injected(soul, "claude", cwd=store)
    outside = {"tool_name": "Read", "tool_input": {"file_path": str(shop.parent / "key")}}
    assert "deny" in str(call_hook(soul, "claude", "tool", cwd=store, **outside))
    say("add a footer", where=store)
    assert belongings(store) == {True}
    (listed,) = projects.all()
    assert (listed.missing, set(stored(soul).values())) == (False, {str(listed.path)})


@WAYS
def test_an_exclusion_holds_before_anything_is_stored(way, shop, soul, projects, home):
    exclude(projects, shop)
    ClaudeLog(home, shop / "src").turn("secret before")
    ClaudeLog(home, way(shop)).turn("secret after")
    assert stored(soul) == {}


def test_cards_and_references_move_along(shop, soul, projects, home):
    (shop / "vendor").mkdir()
    projects.add_reference(shop, shop / "vendor")
    places = [ProjectMemory(shop), OnlyMe(shop), ProjectFile(shop, "api/AGENTS.md")]
    other = ProjectMemory(repository(shop.with_name("shop2")))
    lines = ["Money is integer cents.", "Use port 4100.", "Log in JSON.", "Never use tabs."]
    for line, place in zip(lines, [*places, other], strict=True):
        soul.inbox.propose(line, place, "codex")
    store = projects.add(moved(shop)).path
    expected = {other, *(replace(place, root=store) for place in places)}
    assert {card.destination for card in soul.inbox.pending()} == expected
    assert [reference.path for reference in projects.get(store).reference_dirs] == [
        store / "vendor"
    ]


@HOSTED
def test_each_clone_has_its_own_team_file_and_state(shop, cli, soul, say, monkeypatch):
    cli("project", "add", shop)
    monkeypatch.chdir(shop)
    cli("state", "set", "task", "First")
    say("fix the cart", where=shop)
    card = soul.inbox.propose("Money is integer cents.", ProjectMemory(shop), "codex")
    monkeypatch.chdir(store := cloned(shop))
    assert cli("state", "show", "--json").json["task"] == ""
    assert soul.discovery.state_files(store) == [store / "SESSION_STATE.md"]
    assert card in cli("candidates", "--project", ".").out
    cli("remember", "Never use tabs.", "--project", ".")
    cli("accept", card)
    assert (store / "AGENTS.md").read_text() == "- Never use tabs.\n- Money is integer cents.\n"
    assert not (shop / "AGENTS.md").exists()


@pytest.mark.parametrize("how", ["own remote", "no remote", "cp -r", "cp -a"])
def test_repositories_made_from_one_template_stay_apart(how, home, furnish, belongings, say):
    template = repository(home / "template")

    def make(name):
        if how.startswith("cp"):
            subprocess.run([*how.split(), template, home / name], check=True)
        elif how == "own remote":
            git(clone(template, home / name, f"{URL}/{name}"), "remote", "add", "upstream", URL)
        else:
            git(clone(template, home / name), "remote", "remove", "origin")
        return home / name

    furnish(first := make("first"))
    second = make("second")
    assert belongings(second) == {False}
    say("add a footer", where=second)
    assert (belongings(first), belongings(second)) == ({True}, {False})


def test_clones_of_a_template_part_when_they_get_their_own_remotes(
    home, furnish, belongings, soul, projects
):
    template = repository(home / "template")
    first, second = (clone(template, home / name, URL) for name in ("first", "second"))
    furnish(first)
    projects.note_use(second)
    for folder in (first, second):
        git(folder, "remote", "set-url", "origin", f"{URL}/{folder.name}")
    soul.upkeep.scan()
    assert belongings(first) == {True}
    parted = projects.get(second)
    assert (soul.memory.extra_prompt(parted), parted.sandbox) == ("", True)
    assert belongings(clone(template, home / "third", URL)) == {False}


def test_a_repository_that_takes_over_a_path_gets_nothing(shop, furnish, belongings, say, projects):
    furnish(shop)
    store = moved(shop)
    repository(shop, "git@example.com:other/shop.git", first_commit="Unrelated")
    assert belongings(shop) == {False}
    say("add a footer", where=shop)
    assert belongings(shop) == {False}
    projects.add(store)
    assert (belongings(store), belongings(shop)) == ({True}, {False})
    assert {project.path for project in projects.all()} == {store, shop}


def test_logs_from_before_a_takeover_stay_excluded(shop, soul, projects, home):
    exclude(projects, shop)
    os.utime(ClaudeLog(home, shop).turn("secret").path, (1e9, 1e9))
    shutil.rmtree(shop)
    repository(shop, first_commit="Unrelated")
    projects.add(shop)
    projects.update(shop, lambda project: replace(project, watched=True))
    ClaudeLog(home, shop).turn("public")
    assert stored(soul) == {"public": str(shop)}


@pytest.mark.parametrize("is_scanned", [False, True])
def test_a_first_commit_and_each_new_remote_change_nothing(
    is_scanned, home, furnish, belongings, soul
):
    furnish(shop := repository(home / "shop", first_commit=None))
    for step in (
        ("commit", "--allow-empty", "-m", "Start"),
        ("remote", "add", "origin", URL),
        ("remote", "set-url", "origin", "https://example.com/team/store"),
        ("remote", "rename", "origin", "upstream"),
    ):
        git(shop, *step)
        if is_scanned:
            soul.upkeep.scan()
        assert belongings(shop) == {True}
    soul.upkeep.scan()
    assert belongings(clone(shop, home / "store", "git@example.com:team/store.git")) == {True}


def test_every_address_of_a_remote_is_one_and_no_credential_is_kept(home, projects):
    shop, tags = repository(home / "shop", URL), set()
    for url in (
        URL,
        "ssh://git@ssh.example.com:443/team/shop.git",
        "https://example.com/Team/Shop/",
        "https://example.com/team/shop?token=hunter2",
        "https://me:hunter2/@x@example.com/team/shop.git",
    ):
        git(shop, "remote", "set-url", "origin", url)
        exclude(projects, shop)
        tags.add(read_checkout(shop).remote)
    assert len(tags) == 1
    files = [file for file in home.rglob("*") if file.is_file() and shop not in file.parents]
    assert [file for file in files if b"hunter2" in file.read_bytes()] == []


def test_nothing_is_written_into_the_repository(shop, furnish):
    before = {file: file.stat().st_mtime_ns for file in shop.rglob("*")}
    furnish(shop)
    assert {file: file.stat().st_mtime_ns for file in shop.rglob("*")} == before


def test_looking_up_an_unseen_clone_needs_no_database_lock_or_process(
    shop, furnish, projects, monkeypatch
):
    furnish(shop)
    only_me, store = projects.private_file(shop), moved_to_another_disk(shop)
    for owner, name in ((Database, "_connection"), (Files, "lock"), (subprocess, "Popen")):
        monkeypatch.delattr(owner, name)
    assert projects.around(store / "src").sandbox
    assert projects.private_file(projects.root_of(str(store))) == only_me
    assert projects.root_of(str(store.with_name("store.worktrees") / "cart")) == store


@pytest.mark.parametrize("bare", ["shop/.bare", "shop/.git", "shop.git"])
def test_worktrees_of_a_bare_repository_are_one_project(
    bare, home, furnish, belongings, soul, projects
):
    git(home, "clone", "-q", "--bare", repository(home / "origin"), home / bare)
    git(home / bare, "remote", "remove", "origin")
    main, cart, tax = (home / "shop" / name for name in ("main", "cart", "tax"))
    for folder in (main, cart):
        git(home / bare, "worktree", "add", "-q", folder)
    furnish(main)
    assert belongings(cart) == {True}
    project = projects.around(cart)
    assert (project.title, project.memory_file) == ("shop", cart / "AGENTS.md")
    assert Sandbox(project, home).decide("write", str(main / "a"), cart).answer == "allow"
    git(home / bare, "worktree", "add", "-q", tax)
    ClaudeLog(home, tax).turn("add tax")
    git(home / bare, "worktree", "remove", tax)
    assert set(stored(soul).values()) == {str(main)}


@pytest.mark.parametrize(
    "place",
    [
        "code/shop.worktrees/feat/cart",
        "code/shop-worktrees/x",
        "code/shop-cart",
        "code/shop.feat-cart",
        "code/.worktrees/shop/x",
        ".cursor/worktrees/shop/ab1",
    ],
)
def test_a_worktree_that_is_deleted_before_its_log_is_read(place, home, soul):
    shop = repository(home / "code" / "shop")
    git(shop, "worktree", "add", "-q", "-b", "feat/cart", home / place)
    ClaudeLog(home, home / place / "src").turn("fix the cart")
    ClaudeLog(home, shop).turn("add a footer")
    git(shop, "worktree", "remove", home / place)
    assert set(stored(soul).values()) == {str(shop)}


def test_a_worktree_that_was_seen_is_known_under_any_name(home, soul, projects):
    shop = projects.add(repository(home / "shop")).path
    git(shop, "worktree", "add", "-q", home / "scratch")
    soul.upkeep.scan()
    ClaudeLog(home, home / "scratch").turn("fix the cart")
    git(shop, "worktree", "remove", home / "scratch")
    assert stored(soul) == {"fix the cart": str(shop)}


def test_a_name_alone_makes_no_worktree_but_is_enough_to_exclude(home, soul, projects):
    shop, blog = repository(home / "shop"), repository(home / "blog")
    exclude(projects, blog)
    for root in (shop, blog):
        ClaudeLog(home, f"{root}-admin").turn(f"about {root.name}")
    assert stored(soul) == {"about shop": f"{shop}-admin"}


SPELLINGS = (
    *("C:\\Users\\dev\\shop", "c:/users/dev/Shop/", "/mnt/c/Users/dev/shop", "/c/Users/dev/shop"),
    *("\\\\?\\C:\\Users\\dev\\shop", "\\\\wsl$\\Ubuntu\\mnt\\c\\Users\\dev\\SHOP"),
)


def test_windows_spellings_are_one_project(home, soul):
    for folder in (*SPELLINGS, "D:\\Users\\dev\\shop"):
        ClaudeLog(home, folder).turn(folder)
    projects = stored(soul)
    assert (len({projects[folder] for folder in SPELLINGS}), len({*projects.values()})) == (1, 2)


def test_an_exclusion_holds_in_every_spelling(home, soul, projects):
    exclude(projects, Path(SPELLINGS[0]))
    for folder in SPELLINGS:
        ClaudeLog(home, folder).turn(folder)
        ClaudeLog(home, f"{folder}/src").turn(folder)
    assert stored(soul) == {}


@pytest.mark.skipif(os.name == "nt", reason="Soul runs inside WSL here")
def test_a_wsl_share_is_the_folder_itself(shop, projects):
    assert projects.root_of(f"//wsl.localhost/Ubuntu{shop}/src".replace("/", "\\")) == shop


def test_a_folder_without_git_is_followed_when_it_moves(home, furnish, belongings, projects):
    furnish(old := write(home / "notes" / "today.md", "Tea").parent)
    new = old.rename(home / "journal")
    write(old / "today.md", "Coffee")
    assert belongings(new) == {True}
    projects.add(new)
    assert (belongings(new), belongings(old)) == ({True}, {False})


def test_a_folder_without_git_is_located_by_hand_on_another_disk(
    home, furnish, belongings, cli, soul, say
):
    furnish(old := write(home / "notes" / "today.md", "Tea").parent)
    new = moved_to_another_disk(old)
    say("add a footer", where=new)
    soul.lines.remember("Mine too.", OnlyMe(new))
    assert belongings(new) == {False}
    shown = cli("project", "locate", old, new, "--json").json
    assert (belongings(new), "Mine too." in shown["extraPrompt"]) == ({True}, True)
    assert [project.path for project in soul.memory.projects.all()] == [new]
    old.mkdir()
    assert belongings(old) == {False}


def test_locating_never_joins_two_repositories_that_are_both_there(shop, home, soul, projects):
    projects.add(shop)
    with pytest.raises(SoulError, match="still there"):
        soul.memory.projects.locate(shop, repository(home / "blog"))
    with pytest.raises(SoulError, match="not one of Soul's"):
        soul.memory.projects.locate(home / "typo", shop)


def test_a_package_opens_inside_its_repository(shop, projects):
    assert projects.add(write(shop / "packages/api/AGENTS.md", "")).path == shop


@HOSTED
@pytest.mark.parametrize("way", [moved, cloned, as_worktree])
def test_a_package_that_an_earlier_soul_stored_stays_a_project(way, shop, soul, projects, home):
    api = write(shop / "api/AGENTS.md", "- Log in JSON.\n").parent
    git(shop, "add", ".")
    git(shop, "commit", "-qm", "Add the API")
    write(
        projects.store.path, f'{{"projects": [{{"path": "{api.as_posix()}", "watched": false}}]}}'
    )
    soul.upkeep.scan()
    store = way(shop)
    ClaudeLog(home, store / "api").turn("secret")
    ClaudeLog(home, store).turn("public")
    assert list(stored(soul)) == ["public"]


def test_a_session_stays_excluded_after_a_cd(shop, home, soul, projects):
    log = ClaudeLog(home, shop).turn("before")
    soul.upkeep.scan()
    exclude(projects, shop)
    log.cwd = repository(home / "blog")
    log.turn("secret")
    ClaudeLog(home, repository(shop / "vendor" / "lib")).turn("nested")
    ClaudeLog(home, log.cwd).turn("public")
    assert set(stored(soul)) == {"before", "public"}


@HOSTED
def test_forgetting_an_excluded_project_takes_all_that_its_exclusion_covers(
    shop, home, soul, projects
):
    log = ClaudeLog(home, shop).turn("before")
    log.cwd = repository(home / "blog")
    log.turn("after a cd")
    ClaudeLog(home, repository(shop / "vendor" / "lib")).turn("nested")
    ClaudeLog(home, log.cwd).turn("public")
    assert len(stored(soul)) == 4
    exclude(projects, shop)
    soul.upkeep.forget(project=cloned(shop))
    assert list(stored(soul)) == ["public"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_whose_name_is_not_unicode_holds_up_no_other(shop, home, soul, projects):
    exclude(projects, blog := repository(home / "blog"))
    for root in (projects.add(shop).path, blog):
        git(root, "worktree", "add", "-q", "-b", "cart", os.fsdecode(bytes(root) + b"\xff"))
    ClaudeLog(home, shop).turn("fix the cart")
    assert stored(soul) == {"fix the cart": str(shop)}


def test_a_template_that_was_renamed_and_given_its_own_remote_is_apart_from_the_next(
    home, furnish, belongings, soul
):
    template = "https://example.com/acme/starter.git"
    first = repository(home / "work" / "starter", template)
    furnish(first)
    git(first, "remote", "set-url", "origin", "git@example.com:me/initech.git")
    first = first.rename(first.with_name("initech"))
    soul.memory.projects.add(first)
    second = clone(first, home / "work" / "globex", template)
    assert (belongings(first), belongings(second)) == ({True}, {False})


def test_a_template_whose_history_was_begun_anew_is_apart_from_the_next(home, furnish, belongings):
    commit(starter := home / "starter", {"README.md": "Starter"})
    furnish(first := clone(starter, home / "initech", URL))
    shutil.rmtree(first / ".git")
    assert belongings(first) == {True}
    commit(first, {})
    assert (belongings(first), belongings(clone(starter, home / "globex", URL))) == (
        {True},
        {False},
    )


def test_a_shared_template_remote_joins_no_clones_that_lack_an_origin(home, furnish, belongings):
    one, two = (repository(home / name) for name in ("initech", "globex"))
    for root in (one, two):
        git(root, "remote", "add", "template", URL)
        git(root, "remote", "add", "github", f"git@example.com:{root.name}/site.git")
    furnish(one)
    assert belongings(two) == {False}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("acme@example.com:site.git", "globex@example.com:site.git", False),
        ("ssh://acme@example.com/~/site.git", "acme@example.com:site.git", True),
        ("acme@example.com:/srv/site.git", "globex@example.com:/srv/site.git", True),
        ("http://example.com:3000/me/site", "http://example.com:8929/me/site", False),
        ("https://example.com:443/me/site", "git@example.com:me/site.git", True),
    ],
)
def test_accounts_and_servers_on_one_host_are_told_apart(home, one, other, is_same):
    tags = {read_checkout(repository(home / str(n), u)).remote for n, u in enumerate((one, other))}
    assert (len(tags) == 1) == is_same


def test_copies_of_a_template_that_cut_their_tie_do_not_inherit_from_each_other(
    home, furnish, belongings
):
    template = repository(home / "template")
    one, two = (clone(template, home / "work" / name) for name in ("one", "two"))
    for copy in (one, two):
        git(copy, "remote", "remove", "origin")
    furnish(one)
    shutil.rmtree(one)
    assert belongings(two) == belongings(template) == {False}


def test_a_clone_that_is_pointed_at_a_fork_stays_with_its_project(home, furnish, belongings, soul):
    first = repository(home / "work" / "shop", URL)
    furnish(first)
    soul.memory.projects.add(clone(first, home / "other" / "shop", URL))
    git(first, "remote", "set-url", "origin", "git@example.com:me/shop.git")
    soul.upkeep.scan()
    assert belongings(first) == {True}


@pytest.mark.parametrize(
    ("host", "is_same"),
    [("github.com-work", True), ("acme-github", False), ("github.acme.com", False)],
)
def test_an_alias_for_ssh_is_the_same_host(home, host, is_same):
    urls = ("https://github.com/acme/shop", f"git@{host}:acme/shop.git")
    one, other = (
        read_checkout(repository(home / str(n), url)).remote for n, url in enumerate(urls)
    )
    assert (one == other) == is_same
