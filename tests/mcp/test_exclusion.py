"""An excluded turn is not stored, and one that was stored before reaches no agent by any route."""

import json
import shutil
from functools import partial

import pytest
from msgspec.structs import replace

from soul.model.review.messages import Scope
from tests.model.agents.logs.test_cursor import CursorLog
from tests.model.briefing.helpers import injected, write
from tests.model.projects.conftest import exclude, stored
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.repositories import git, repository

SECRET = "Always keep the zebra merger quiet."


def in_the_project(home, client, project):
    return ClaudeLog(home, client).turn(SECRET)


def in_a_nested_repository(home, client, project):
    return ClaudeLog(home, repository(client / "vendor" / "lib")).turn(SECRET)


def in_a_repository_nested_in_a_worktree(home, client, project):
    git(client, "worktree", "add", "-q", home / "tree")
    return ClaudeLog(home, repository(home / "tree" / "lib")).turn(SECRET)


def in_a_deleted_neighbour(home, client, project):
    return ClaudeLog(home, f"{client}-payroll/src").turn(SECRET)


def in_a_deleted_worktree_that_has_two_namesakes(home, client, project):
    for root in (client, repository(home / "other" / client.name)):
        ClaudeLog(home, root).turn("hello")
    return ClaudeLog(home, home / ".codex/worktrees/a1" / client.name).turn(SECRET)


def after_a_cd(home, client, project):
    log = ClaudeLog(home, client).turn("hello")
    log.cwd = project
    return log.turn(SECRET)


def in_cursor_under_a_name_that_fits_two(home, client, project):
    repository(client.with_name("商城"))
    return CursorLog(home, client).turn(SECRET)


def in_cursor_in_a_deleted_subfolder(home, client, project):
    ClaudeLog(home, client).turn("hello")
    return CursorLog(home, client / "payroll").turn(SECRET)


PLACES = pytest.mark.parametrize(
    "place",
    [
        in_the_project,
        in_a_nested_repository,
        in_a_repository_nested_in_a_worktree,
        in_a_deleted_neighbour,
        in_a_deleted_worktree_that_has_two_namesakes,
        after_a_cd,
        in_cursor_under_a_name_that_fits_two,
        in_cursor_in_a_deleted_subfolder,
    ],
)


@pytest.fixture
def client(home):
    return repository(home / "clients" / "工资")


@pytest.fixture
def routes(soul, call, cli, project, home):
    """The routes on which an agent in another project is given the secret."""
    soul.storage.settings.update(partial(replace, recall_all_projects=True))
    ClaudeLog(home, project).turn("Always use pnpm.")

    def routes(session):
        soul.review.start(Scope())
        given = {
            "review": call("review_next"),
            "recall": call("recall_context", keywords=["zebra"], allProjects=True),
            "summaries": call("recent_summaries", allProjects=True),
            "command": cli("recall", "--keyword", "zebra", "--all").out,
            "resuming": injected(soul, "claude", cwd=project, source="resume", session_id=session),
        }
        assert "pnpm" in json.dumps(given["review"])
        return {route for route, text in given.items() if "zebra" in json.dumps(text)}

    return routes


@PLACES
@pytest.mark.parametrize("is_removed", [False, True])
def test_no_route_gives_what_was_stored_before(
    place, is_removed, routes, soul, home, client, project
):
    projects = soul.memory.projects
    projects.add(client)
    log = place(home, client, project)
    assert SECRET in stored(soul)
    assert len(routes(log.session)) == 5
    exclude(projects, client)
    if is_removed:
        projects.remove(client)
    assert routes(log.session) == set()
    assert SECRET in stored(soul)  # the person can still see it, and forget it
    soul.upkeep.forget(project=client)
    assert SECRET not in stored(soul)


@PLACES
@pytest.mark.parametrize("is_removed", [False, True])
def test_nothing_is_stored_afterwards(place, is_removed, soul, home, client, project):
    exclude(soul.memory.projects, client)
    if is_removed:
        soul.memory.projects.remove(client)
    place(home, client, project)
    assert SECRET not in stored(soul)


def test_no_route_gives_an_excluded_agents_turns(routes, soul, home, project):
    log = CodexLog(home, project).turn(SECRET)
    soul.upkeep.scan()
    assert len(routes(log.session)) == 5
    soul.storage.settings.update(partial(replace, excluded_agents=("codex",)))
    assert routes(log.session) == set()


def test_a_cursor_chat_stays_unread_after_its_excluded_folder_is_deleted(soul, home, client):
    exclude(soul.memory.projects, client)
    CursorLog(home, client).turn(SECRET)
    shutil.rmtree(client)
    assert stored(soul) == {}


@pytest.mark.parametrize(
    "names", [("shop-api", "shop/api"), ("Shop", "shop_"), ("商城", "工资/表")]
)
def test_a_cursor_chat_that_fits_two_folders_is_filed_under_neither(names, soul, home):
    known, unknown = (repository(home / "work" / name) for name in names)
    soul.memory.projects.add(known)
    CursorLog(home, unknown).turn("fix the cart")
    assert stored(soul) == {"fix the cart": None}


def test_a_cursor_chat_is_filed_under_the_one_repository_that_fits(soul, home):
    (repository(home / "shop") / "文档").mkdir()
    CursorLog(home, home / "shop").turn("fix the cart")
    assert stored(soul) == {"fix the cart": str(home / "shop")}


def test_removing_a_project_keeps_an_exclusion_that_only_its_list_has(soul, home, client):
    projects = soul.memory.projects
    write(projects.store.path, json.dumps({"projects": [{"path": str(client), "watched": False}]}))
    projects.remove(client)
    ClaudeLog(home, client).turn(SECRET)
    assert stored(soul) == {}
