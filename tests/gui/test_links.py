from PySide6.QtWidgets import QAbstractButton

from tests.model.briefing.helpers import write


def test_a_projects_link_is_followed_once_the_banner_allows_it(launch, qtbot, soul, home, project):
    link = project / "AGENTS.md"
    link.symlink_to(write(home / "notes.md", "Mine."))
    soul.memory.projects.add(project)
    desktop = launch()
    desktop.app.select_project(project)
    window, document = desktop.show_window(), desktop.app.documents.open(link).model

    def offers():
        buttons = window.findChildren(QAbstractButton)
        return [one for one in buttons if one.text() == "Allow this link" and one.isVisible()]

    qtbot.waitUntil(lambda: bool(offers()))
    assert document.text == ""
    offers()[0].click()
    qtbot.waitUntil(lambda: document.text == "Mine." and not offers())
