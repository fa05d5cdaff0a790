from functools import partial

import pytest
from msgspec.structs import replace

from soul.model.memory.destinations import OnlyMe
from tests.support.repositories import repository

URL = "git@example.com:team/shop.git"
NOTE = "My port is 4100."


@pytest.fixture
def projects(soul):
    return soul.memory.projects


@pytest.fixture(params=[URL, None], ids=["hosted", "no remote"])
def shop(request, home):
    return repository(home / "work" / "shop", request.param)


@pytest.fixture
def furnish(soul, projects, say):
    def furnish(root):
        say("fix the cart", where=root)
        soul.lines.remember(NOTE, OnlyMe(root))
        projects.update(root, partial(replace, sandbox=True))

    return furnish


@pytest.fixture
def belongings(soul, projects):
    """Whether the folder's project has each thing that `furnish` gives."""

    def belongings(folder):
        project = projects.around(folder)
        prompts = [turn.prompt for turn in soul.history.catalog.turns(project.path)]
        only_me = soul.memory.extra_prompt(project)
        return {"fix the cart" in prompts, NOTE in only_me, project.sandbox}

    return belongings


def exclude(projects, root):
    projects.update(root, partial(replace, watched=False))


def stored(soul):
    soul.upkeep.scan()
    return {turn.prompt: turn.project for turn in soul.history.catalog.turns()}
