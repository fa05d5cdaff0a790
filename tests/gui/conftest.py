import pytest


@pytest.fixture
def desktop(launch, soul, project):
    """Running, with the shop project selected."""
    soul.memory.projects.add(project)
    return launch()


@pytest.fixture
def window(desktop):
    return desktop.window


@pytest.fixture
def path(project):
    return project / "AGENTS.md"


@pytest.fixture
def showing(qtbot, window, path):
    """Puts bytes in the project's memory file and waits for the editor to show them."""

    def showing(raw):
        panel = window.project.editor
        path.write_bytes(raw)
        qtbot.waitUntil(lambda: panel.edit.source.model.file.raw == raw)
        return panel

    return showing
