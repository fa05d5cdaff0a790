"""A likeness keeps folders apart and makes a question. The person joins and parts them."""

import shutil
import subprocess
from functools import partial

import pytest
from msgspec.structs import replace

from soul.model.guards.store import Guard
from soul.model.memory.destinations import OnlyMe, ProjectMemory
from tests.model.briefing.helpers import call_hook, injected, read, write
from tests.model.projects.conftest import NOTE, URL, exclude, stored
from tests.support.logs import ClaudeLog
from tests.support.repositories import clone, commit, git, repository

OTHER_NOTE = "Their port is 5200."


def copied(source, folder, option="-a"):
    subprocess.run(["cp", option, source, folder], check=True)
    return folder


def cloned_locally(home, first):
    return clone(repository(first, URL), home / "second")


def cloned_from_one_local_template(home, first):
    template = repository(home / "template", URL)
    clone(template, first)
    return clone(template, home / "second")


def copied_with_times_from_a_template(home, first):
    copied(repository(home / "template"), first)
    yield
    shutil.rmtree(first)
    yield copied(home / "template", home / "second")


def copied_and_the_original_deleted(home, first):
    repository(first)
    yield
    copied(first, home / "second", "-r")
    shutil.rmtree(first)
    yield home / "second"


def another_owners_of_the_same_name(home, first):
    repository(first, URL)
    return repository(home / "second", "git@example.com:globex/shop.git")


def renamed_and_cloned_again(home, first):
    return clone(repository(first, URL), home / "second", "git@example.com:team/market.git")


def started_afresh_under_the_same_name(home, first):
    commit(repository(first, URL), {"README.md": "Shop"})
    yield
    shutil.rmtree(first)
    commit(first, {"README.md": "Blog"})
    yield first


def replaced_by_a_plain_folder(home, first):
    repository(first, URL)
    yield
    shutil.rmtree(first)
    first.mkdir()
    yield first


def a_plain_folder_replaced_by_a_clone(home, first):
    write(first / "notes.md", "Mine")
    yield
    shutil.rmtree(first)
    yield clone(repository(home / "theirs"), first, URL)


def archived_and_copied_afresh_from_the_template(home, first):
    copied(repository(home / "template"), first)
    yield
    first.rename(home / "archive")
    yield copied(home / "template", first)


def moved_to_another_disk_without_git(home, first):
    write(first / "notes.md", "Mine")
    yield
    second = shutil.copytree(first, home / "archive" / first.name)
    shutil.rmtree(first)
    yield second


@pytest.fixture(
    params=[
        cloned_locally,
        cloned_from_one_local_template,
        copied_with_times_from_a_template,
        copied_and_the_original_deleted,
        another_owners_of_the_same_name,
        renamed_and_cloned_again,
        started_afresh_under_the_same_name,
        replaced_by_a_plain_folder,
        a_plain_folder_replaced_by_a_clone,
        archived_and_copied_afresh_from_the_template,
        moved_to_another_disk_without_git,
    ]
)
def lookalike(request, home):
    """Makes a first folder, lets the test prepare it, and gives a second that resembles it."""

    def lookalike(prepare):
        made = request.param(home, home / "first")
        steps = made if hasattr(made, "send") else iter([None, made])
        next(steps)
        prepare(home / "first")
        return next(steps)

    return lookalike


def test_a_lookalike_gets_nothing_until_it_is_joined_and_undo_takes_that_back(
    lookalike, furnish, belongings, soul, projects, cli
):
    second = lookalike(furnish)
    given = injected(soul, "claude", cwd=second)
    assert (NOTE in given, "fix the cart" in given, belongings(second)) == (False, False, {False})
    assert "looks like" in cli("project", "add", second).err
    assert (cli("scan").err, belongings(second)) == ("", {False})
    assert cli("project", "join", second).status == 0
    assert (belongings(second), projects.question(second)) == ({True}, None)
    assert len(projects.all()) == 1
    soul.upkeep.scan()
    assert cli("undo").status == 0
    assert belongings(second) == {False}
    assert projects.question(second)


def test_an_exclusion_follows_a_likeness_until_the_person_lifts_it(lookalike, soul, projects, home):
    second = lookalike(partial(exclude, projects))
    ClaudeLog(home, second).turn("secret")
    assert stored(soul) == {}
    assert "exclusion" in str(soul.storage.notices.all()[0].message)
    projects.update(second, partial(replace, watched=True))
    ClaudeLog(home, second).turn("public")
    assert list(stored(soul)) == ["public"]


def test_soul_asks_once(home, projects, cli):
    first = projects.add(repository(home / "first")).path
    second = projects.add(clone(first, home / "second")).path
    assert cli("project", "show", second, "--json").json["looksLike"] == str(first)
    assert cli("project", "part", second).status == 0
    exclude(projects, first)
    moved = second.rename(home / "moved")
    assert cli("project", "add", moved).err == ""
    assert (projects.question(moved), projects.get(moved).watched) == (None, True)
    assert "of its own already" in cli("project", "part", moved).err


def test_copies_of_a_template_with_their_own_remotes_and_commits_are_no_lookalikes(home, projects):
    template = repository(home / "template")
    one, two = (clone(template, home / name, f"{URL}/{name}") for name in ("one", "two"))
    for copy in (one, two):
        commit(copy, {"README.md": copy.name})
    exclude(projects, one)
    assert (projects.add(two).watched, projects.question(two)) == (True, None)


def test_an_exclusion_does_not_pass_through_one_lookalike_to_the_next(home, projects):
    template = projects.add(repository(home / "template", URL)).path
    one, two = (clone(template, home / name, f"{URL}/{name}") for name in ("one", "two"))
    for copy in (one, two):
        commit(copy, {"README.md": copy.name})
        projects.add(copy)
    exclude(projects, one)
    projects.follow()
    assert [projects.get(root).watched for root in (template, two)] == [False, True]


@pytest.fixture
def pair(home, soul, projects, say, furnish):
    """Two unrelated projects, each with a turn, a card, a reference and Only me."""
    shop, blog = repository(home / "shop"), repository(home / "blog")
    furnish(shop)
    say("In this repo, always write footers in French.", where=blog)
    soul.lines.remember(OTHER_NOTE, OnlyMe(blog))
    file = projects.private_file(blog)
    write(file, f"{read(file)}\n## 部署\n\nTyped by hand.\n")
    for root in (shop, blog):
        (sdk := home / f"{root.name}-sdk").mkdir()
        projects.add_reference(root, sdk)
    return shop, blog


def everything(soul, root):
    project = soul.memory.projects.get(root)
    turns = [turn.prompt for turn in soul.history.catalog.turns(root)]
    cards = [(card.content, card.destination) for card in soul.inbox.pending(root)]
    return project, soul.memory.extra_prompt(project), turns, cards


@pytest.mark.parametrize(
    "back", [["undo"], ["project", "part", "shop"], ["project", "part", "blog"]]
)
def test_each_gets_its_own_back(back, pair, soul, cli, home, monkeypatch):
    shop, blog = pair
    monkeypatch.chdir(home)
    before = [everything(soul, root) for root in pair]
    cli("project", "join", blog, shop)
    project, only_me, turns, cards = everything(soul, blog)
    assert (project.sandbox, len(project.reference_dirs), len(turns)) == (True, 2, 2)
    assert [line in only_me for line in (NOTE, OTHER_NOTE, "Typed by hand.")] == [True] * 3
    assert [destination for _, destination in cards] == [ProjectMemory(shop)]
    assert cli("project", "list", "--json").json[0]["folders"] == [str(blog), str(shop)]
    soul.upkeep.scan()
    assert cli(*back).status == 0
    assert [everything(soul, root) for root in pair] == before


def test_what_was_added_while_joined_goes_with_the_folder_that_it_came_from(pair, soul, say):
    shop, blog = pair
    soul.upkeep.joining.join(blog, shop)
    say("add a sidebar", where=blog)
    soul.lines.remember("Deploy on Fridays.", OnlyMe(blog), "Releases")
    soul.upkeep.joining.part(blog)
    for text in ("add a sidebar", "Deploy on Fridays."):
        assert [text in injected(soul, "claude", cwd=root) for root in pair] == [False, True]
    soul.memory.undo()
    assert "Deploy on Fridays." in injected(soul, "claude", cwd=shop)


def test_the_middle_one_of_a_chain_of_joins_leaves_with_only_its_own(pair, soul, home):
    shop, blog = pair
    soul.lines.remember("Wrap at 72.", OnlyMe(wiki := repository(home / "wiki")))
    soul.upkeep.joining.join(wiki, blog)
    soul.upkeep.joining.join(blog, shop)
    soul.upkeep.joining.part(blog)
    for root, has in ((blog, [False, True, False]), (wiki, [True, False, True])):
        given = injected(soul, "claude", cwd=root)
        assert [line in given for line in (NOTE, OTHER_NOTE, "Wrap at 72.")] == has


def test_the_home_folder_is_not_joined_to_a_project(pair, cli, home):
    for folders in ((home, pair[0]), (pair[0], home)):
        assert "is not in a project" in cli("project", "join", *folders).err


def test_joining_lifts_no_restriction_and_the_person_can(pair, soul, projects):
    shop, blog = pair
    exclude(projects, blog)
    soul.upkeep.joining.join(blog, shop)
    assert projects.exclusion().covers(shop)
    projects.update(blog, partial(replace, watched=True, sandbox=False, reference_dirs=()))
    project = projects.get(shop)
    assert (project.watched, project.sandbox, project.reference_dirs) == (True, False, ())


def refuses(soul, root, command):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return "deny" in str(call_hook(soul, "claude", "tool", cwd=root, **call))


def test_a_guard_holds_wherever_its_line_is(pair, soul):
    shop, blog = pair
    soul.guards.add(Guard("Never use yarn.", command="yarn"), blog)
    soul.upkeep.joining.join(blog, shop)
    assert [refuses(soul, root, "yarn") for root in pair] == [True, True]
    soul.guards.add(Guard("Never use npm.", command="npm"), blog)
    soul.upkeep.joining.part(blog)
    for command in ("yarn", "npm"):
        assert [refuses(soul, root, command) for root in pair] == [False, True]


@pytest.fixture
def clients(home, soul, say):
    """Two clones of one hosted template, each with a turn, a line and a guard of its own."""
    template = repository(home / "template")
    roots = [clone(template, home / name, URL) for name in ("acme", "globex")]
    for root in roots:
        say(f"work for {root.name}", where=root)
        soul.guards.add(Guard(f"Never run {root.name}.", command=root.name), root)
    return roots


def assert_apart(soul, clients):
    for root, other in (clients, clients[::-1]):
        given = injected(soul, "claude", cwd=root)
        assert f"work for {root.name}" in given
        assert f"Never run {root.name}." in given
        assert f"work for {other.name}" not in given
        assert f"Never run {other.name}." not in given
        assert [guard.command for guard in soul.guards.holding_in(root)] == [root.name]
        assert (refuses(soul, root, root.name), refuses(soul, root, other.name)) == (True, False)


@pytest.mark.parametrize("which", [[0], [1], [0, 1]])
@pytest.mark.parametrize("address", ["git@example.com:{}/shop.git", "/mnt/nas/{}.git", None])
def test_clones_that_stop_sharing_a_remote_each_keep_their_own(which, address, clients, soul):
    for root in (clients[at] for at in which):
        change = ("set-url", "origin", address.format(root.name)) if address else ("rm", "origin")
        git(root, "remote", *change)
    soul.upkeep.scan()
    assert_apart(soul, clients)


@pytest.mark.parametrize("which", [0, 1])
def test_they_are_apart_from_the_first_session_without_a_scan(which, clients, soul):
    for root in clients:
        git(root, "remote", "set-url", "origin", f"git@example.com:{root.name}/shop.git")
    assert_apart(soul, clients[::-1] if which else clients)


@pytest.mark.parametrize("which", [0, 1])
def test_clones_with_one_remote_can_be_parted_and_stay_so(which, clients, soul, projects):
    soul.upkeep.joining.part(clients[which])
    soul.upkeep.scan()
    assert_apart(soul, clients)
    soul.memory.undo()
    assert len(projects.all()) == 1
    soul.upkeep.joining.part(clients[which])
    git(clients[which], "remote", "set-url", "origin", "git@example.com:me/own.git")
    soul.upkeep.scan()
    assert_apart(soul, clients)


def test_a_parted_clone_takes_the_turns_that_format_2_filed_under_the_first(
    clients, soul, projects
):
    with soul.storage.database.transaction():
        first = projects.clone_at(clients[0]).id
        soul.storage.database.execute("UPDATE turns SET project = ?", (first,))
    soul.upkeep.joining.part(clients[1])
    assert_apart(soul, clients)


def test_a_new_clone_of_a_template_gets_nothing_of_one_that_has_just_left_it(
    home, furnish, belongings, say
):
    furnish(first := repository(home / "first", URL))
    git(first, "remote", "set-url", "origin", "git@example.com:acme/site.git")
    second = clone(first, home / "second", URL)
    assert belongings(second) == {False}
    say("add a footer", where=second)
    assert (belongings(first), belongings(second)) == ({True}, {False})


def test_a_rule_said_in_two_clones_is_still_one_projects(clients, say):
    for root in clients:
        (card,) = say("In this repo, always write footers in French.", where=root)
    assert card.destination == ProjectMemory(clients[0])


def test_history_is_found_again_without_the_list_of_clones(shop, furnish, belongings, soul, say):
    furnish(shop)
    store = shop.rename(shop.with_name("store"))
    say("add a footer", where=store)
    soul.upkeep.scan()
    (soul.storage.locations.config / "clones.json").unlink()
    assert set(stored(soul).values()) == {str(store)}
    assert len(soul.history.catalog.turns(store)) == 2


def test_a_drive_that_is_away_leaves_its_project_as_it_was(shop, furnish, belongings, soul, home):
    furnish(shop)
    away = shop.rename(home / "away")
    shop.mkdir()
    soul.upkeep.scan()
    away.replace(shop)
    assert (belongings(shop), len(soul.memory.projects.all())) == ({True}, 1)


@pytest.mark.parametrize("name", ["shop-review", "shop-admin"])
def test_a_deleted_neighbour_is_no_worktree_for_a_word_in_its_name(name, home, soul):
    git(shop := repository(home / "shop"), "branch", "feat/admin-page")
    ClaudeLog(home, shop).turn("fix the cart")
    ClaudeLog(home, home / name).turn("another client's work")
    assert stored(soul)["another client's work"] == str(home / name)


def test_a_team_line_goes_to_the_worktree_that_it_is_saved_in(home, cli, soul, monkeypatch):
    shop, tree = repository(home / "shop"), home / "cart"
    git(shop, "worktree", "add", "-q", tree)
    card = soul.inbox.propose("Money is integer cents.", ProjectMemory(shop), "codex")
    monkeypatch.chdir(tree)
    assert cli("remember", "Never use tabs.", "--project", ".").err == ""
    cli("accept", card)
    cli("remember", NOTE, "--private")
    assert read(tree / "AGENTS.md") == "- Never use tabs.\n- Money is integer cents.\n"
    assert not (shop / "AGENTS.md").exists()
    assert NOTE in injected(soul, "claude", cwd=shop)
    assert [project.path for project in soul.memory.projects.all()] == [shop]


@pytest.mark.parametrize("name", [".git/AGENTS.md", ".git/info/CLAUDE.md", "lib/.git/AGENTS.md"])
def test_no_line_is_saved_in_gits_own_folder(name, cli, project):
    (project / name).parent.mkdir(parents=True, exist_ok=True)
    assert cli("remember", "Tea.", "--project", ".", "--file", name).status == 1
    assert not (project / name).exists()
