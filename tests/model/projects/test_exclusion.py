"""What is said under an exclusion stays unread, whatever happens before the next scan."""

import shutil
from functools import partial

import pytest
from msgspec.structs import replace

from tests.model.briefing.helpers import injected
from tests.model.projects.conftest import URL, exclude, stored
from tests.support.logs import ClaudeLog
from tests.support.repositories import clone, git, repository


def test_lifting_an_exclusion_reads_nothing_that_was_said_during_it(
    shop, home, soul, projects, clock
):
    ClaudeLog(home, shop, start=clock() - 60).turn("before")
    exclude(projects, shop)
    ClaudeLog(home, shop, start=clock() + 60).turn("during")
    clock.advance(minutes=5)
    projects.update(shop, partial(replace, watched=True))
    ClaudeLog(home, shop, start=clock() + 60).turn("after")
    clock.advance(minutes=5)
    assert set(stored(soul)) == {"before", "after"}


@pytest.mark.parametrize("kind", ["worktree", "clone"])
def test_a_checkout_that_came_and_went_between_scans_stays_unread(kind, home, soul, projects):
    exclude(projects, shop := repository(home / "shop", URL))
    scratch = home / "tmp" / "job-41"
    if kind == "worktree":
        git(shop, "worktree", "add", "-q", scratch)
    else:
        clone(shop, scratch, URL)
    injected(soul, "claude", cwd=scratch)
    ClaudeLog(home, scratch).turn("secret")
    shutil.rmtree(scratch)
    git(shop, "worktree", "prune")
    assert stored(soul) == {}


def test_a_repository_that_moves_out_of_an_excluded_folder_stays_excluded(
    shop, home, soul, projects
):
    library = projects.add(repository(shop / "vendor" / "lib")).path
    exclude(projects, shop)
    ClaudeLog(home, library).turn("secret")
    projects.add(library.rename(home / "lib"))
    assert stored(soul) == {}
