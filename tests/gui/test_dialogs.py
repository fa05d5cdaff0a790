from msgspec.structs import replace
from PySide6.QtWidgets import QLabel, QLineEdit, QScrollArea

from soul.model.agents.registry import AGENT_IDS
from soul.model.memory.destinations import RULES
from soul.model.storage.autostart import starts_at_login
from tests.gui.driving import button_in, choose, click, press, settle, top_dialog
from tests.model.briefing.helpers import connect, hook_reply, write


def words_in(widget):
    return " | ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_a_dead_hook_is_noticed_and_repaired(qtbot, window, soul, home):
    connect(soul, "claude")
    settings = home / ".claude" / "settings.json"
    settings.write_text(settings.read_text().replace("/soul", "/moved/soul"))
    window.dialogs.agents()
    click(qtbot, top_dialog(window), "Repair Claude Code")
    click(qtbot, top_dialog(window), "Apply")
    assert soul.connections.status("claude").state == "connected"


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


def test_what_the_agent_sees_shows_a_shadowed_file_until_it_is_fixed(qtbot, window, soul, project):
    connect(soul, "claude")
    write(project / "AGENTS.md", "- Shared.\n")
    write(project / "CLAUDE.md", "- Only for Claude.\n")
    press(window, "Ctrl+4")
    sees = top_dialog(window)
    qtbot.waitUntil(lambda: "Soul supplies what is missing of AGENTS.md" in words_in(sees))
    click(qtbot, sees, "CLAUDE.md")
    assert window.project.editor.edit.text == "- Only for Claude.\n"
    click(qtbot, sees, "Fix…")
    click(qtbot, top_dialog(window), "Apply")
    qtbot.waitUntil(lambda: button_in(sees, "↳ AGENTS.md") is not None)


def test_only_agents_that_are_there_take_room_and_cursor_is_untried(qtbot, window, soul, home):
    (home / ".gemini").mkdir()
    window.dialogs.agents()
    agents = top_dialog(window)
    qtbot.waitUntil(lambda: button_in(agents, "Connect Gemini CLI") is not None)
    assert "Not found: Claude Code, Codex, OpenCode, OpenClaw, Copilot CLI" in words_in(agents)
    menu = button_in(agents, "Connect anyway").menu()
    menu.aboutToShow.emit()
    choose(menu, "Cursor")
    click(qtbot, top_dialog(window), "Apply")
    qtbot.waitUntil(lambda: "Cursor | Connected | Untried" in words_in(agents))
    window.dialogs.sees()
    sees = top_dialog(window)
    qtbot.waitUntil(lambda: "Cursor | Connected | Untried" in words_in(sees))
    assert ("Gemini CLI" in words_in(sees), "Codex" in words_in(sees)) == (True, False)


def test_what_all_the_agents_see_fits_a_narrow_dialog(qtbot, window, soul):
    for agent in AGENT_IDS:
        connect(soul, agent)
    window.dialogs.sees()
    sees = top_dialog(window)
    qtbot.waitUntil(lambda: "Cursor" in words_in(sees))
    for width in (1024, 600):
        sees.resize(width, 600)
        settle()
        assert (sees.width(), sees.findChild(QScrollArea).horizontalScrollBar().maximum()) == (
            width,
            0,
        )


def test_settings_take_effect_at_once(qtbot, desktop, window, soul, home):
    window.dialogs.settings()
    click(qtbot, top_dialog(window), "Start in the tray at login")
    assert starts_at_login(soul.storage)
    click(qtbot, top_dialog(window), "Start in the tray at login")
    assert not starts_at_login(soul.storage)
    write(home / "dotfiles" / "system.md", "- Moved.\n")
    soul.storage.settings.update(lambda now: replace(now, theme="dark", memory_folder="~/dotfiles"))
    qtbot.waitUntil(lambda: window.about_you.editor.edit.text == "- Moved.\n")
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
