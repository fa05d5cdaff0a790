from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from soul.model.memory.destinations import RULES
from soul.model.storage.autostart import starts_at_login
from tests.gui.driving import click, press, top_dialog
from tests.model.briefing.helpers import connect, hook_reply, write


def test_typing_in_about_you_reaches_the_block_that_codex_reads(qtbot, window, soul, home):
    connect(soul, "codex")
    window.about_you.editor.edit.insertPlainText("- Be brief.")
    block = home / ".codex" / "AGENTS.md"
    qtbot.waitUntil(lambda: block.exists() and "- Be brief." in block.read_text())
    write(soul.memory.file_of(RULES), "- From another editor.\n")
    qtbot.waitUntil(lambda: "From another editor" in block.read_text())


def test_a_hooks_note_and_an_unreadable_log_are_shown(qtbot, window, soul, home):
    hook_reply(soul, "claude", "session-start", b"{not json")
    (notice,) = soul.storage.notices.all()
    qtbot.waitUntil(lambda: window.trouble.text == str(notice.message))
    click(qtbot, window.trouble, "OK")
    write(home / ".claude/projects/p/new-format.jsonl", '{"kind": "say", "words": "hi"}\n' * 200)
    qtbot.waitUntil(lambda: "new-format.jsonl" in window.trouble.text, timeout=20_000)


def test_settings_take_effect_at_once(qtbot, desktop, window, soul, home):
    window.dialogs.settings()
    click(qtbot, top_dialog(window), "Start in the tray at login")
    assert starts_at_login(soul.storage)
    click(qtbot, top_dialog(window), "Start in the tray at login")
    assert not starts_at_login(soul.storage)
    write(home / "dotfiles" / "system.md", "- Moved.\n")
    soul.storage.settings.update(lambda now: replace(now, theme="dark", memory_folder="~/dotfiles"))
    qtbot.waitUntil(lambda: window.about_you.editor.edit.text == "- Moved.\n")
    top_dialog(window).reject()
    assert window.grab().toImage().pixelColor(2, 2) == desktop.app.theme.colour("window")
    assert desktop.app.theme.scheme == "dark"


def test_a_new_memory_folder_waits_for_the_answer_and_takes_the_files(qtbot, window, soul, home):
    old = write(soul.memory.about_you_file, "- Tea.\n")
    window.dialogs.settings()
    dialog = top_dialog(window)
    dialog.tabs.setCurrentIndex(1)
    (line,) = (f for f in dialog.findChildren(QLineEdit) if "do-what" in f.placeholderText())
    line.setText("~/sync")
    press(line, "Return")
    assert soul.memory.about_you_file == old
    click(qtbot, dialog, "Bring them along")
    assert soul.memory.about_you_file == home / "sync" / "system.md"
    assert soul.memory.about_you_file.read_text() == old.read_text() == "- Tea.\n"


def test_a_dialog_is_no_window_and_takes_the_place_of_the_one_it_came_from(qtbot, window):
    window.dialogs.review()
    review = top_dialog(window)
    click(qtbot, review, "Choose a model…")
    shown = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
    assert [(one.windowTitle(), one.isWindow()) for one in shown] == [("Settings", False)]
    press(QApplication.focusWidget(), "Esc")
    assert top_dialog(window) is review
    press(QApplication.focusWidget(), "Ctrl+1")
    assert not [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
