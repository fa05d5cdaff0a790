import pytest


@pytest.fixture
def desktop(launch, soul, project):
    """Running, with the shop project selected."""
    soul.memory.projects.add(project)
    return launch()


@pytest.fixture
def window(desktop):
    return desktop.window
