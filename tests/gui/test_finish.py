import sys

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from soul.gui.kit.theme import load_colours
from soul.gui.shell.desktop import report_error
from soul.model.memory.document import Document
from tests.gui.driving import press, type_at_end
from tests.support.demo import furnish
from tests.support.leaks import KEY

SURFACES = ("window", "pane", "card", "hover", "accent_soft", "warning_soft")
INK_ON = {
    "text": (*SURFACES, "selection"),
    "muted": SURFACES,
    "accent": SURFACES,
    "warning": SURFACES,
    "good": ("pane", "good_soft"),
    "bad": ("bad_soft",),
    "on_accent": ("accent", "accent_hover"),
}


def luminance(name):
    channels = QColor(name).getRgbF()[:3]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_a_contrast_of_at_least_four_and_a_half(scheme):
    colours = load_colours(scheme)
    for ink, surfaces in INK_ON.items():
        for surface in surfaces:
            darker, lighter = sorted(luminance(colours[role]) for role in (ink, surface))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, surface)


@pytest.mark.parametrize("language", ["en", "zh", "ja"])
def test_every_tab_fits_a_small_screen(launch, soul, language):
    furnish(soul)
    soul.storage.settings.update(lambda now: replace(now, language=language))
    window = launch().window
    for tab in range(window.project.tabs.count()):
        window.project.tabs.setCurrentIndex(tab)
        window.resize(1024, 640)
        assert (
            window.layout().totalMinimumSize().boundedTo(window.size())
            == window.layout().totalMinimumSize()
        )
        assert window.size().toTuple() == (1024, 640)
        assert window.project.tabs.width() >= window.project.tabs.sizeHint().width()


def test_zoom_and_geometry_are_remembered(launch):
    first = launch()
    press(first.window.inbox.cards, "Ctrl+=", "Ctrl+=")
    first.window.resize(790, 600)
    size = first.window.size()
    first.shut_down()
    second = launch(resized=False)
    assert second.window.about_you.editor.edit.font().pixelSize() == 17
    assert second.window.height() == size.height()


def test_an_unexpected_error_keeps_drafts_and_says_where_the_log_is(desktop, window, soul):
    type_at_end(window.about_you.editor.edit, "unsaved")
    try:
        raise RuntimeError(f"the cause is {KEY}")
    except RuntimeError:
        report_error(desktop.app, *sys.exc_info())
    log = soul.storage.locations.data / "errors.log"
    assert "RuntimeError: the cause is [redacted]" in log.read_text()
    assert str(log) in window.toast.text
    assert Document(soul.storage, soul.memory, soul.memory.about_you_file).text == "unsaved"


def test_the_editors_work_with_a_database_from_a_newer_soul(qtbot, launch, soul):
    soul.storage.database.execute("PRAGMA user_version = 99")
    soul.storage.close()
    window = launch(loaded=False).window
    qtbot.waitUntil(lambda: "newer Soul" in window.toast.text + window.trouble.text)
    type_at_end(window.about_you.editor.edit, "typed")
    press(window.about_you.editor.edit, "Ctrl+S")
    assert soul.memory.about_you_file.read_text() == "typed\n"


def test_tab_reaches_every_control_of_the_panes(window):
    reached = set()
    for _ in range(60):
        window.focusNextChild()
        reached.add(window.focusWidget())
    about_you, project = window.about_you, window.project
    assert {project.memory.crumb, project.tabs, project.switch, window.inbox.filter} <= reached
    assert {about_you.editor.edit, project.editor.edit, window.inbox.cards} <= reached


@pytest.mark.parametrize("words", [3, 12, 40])
def test_a_toast_has_room_for_all_of_its_text(qtbot, desktop, window, words):
    desktop.app.toast("Something went wrong. " * words, [("Fix the problem", print)], "warning")
    text = window.toast.findChild(QLabel)
    qtbot.waitUntil(text.isVisible)
    qtbot.waitUntil(lambda: text.height() >= text.heightForWidth(text.width()))
