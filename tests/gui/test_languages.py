import re
import runpy
from string import Formatter

import polib
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar

from soul.gui.inbox.card import Act
from soul.model.agents.registry import AGENT_IDS, agent_name
from soul.model.base.translations import catalogue_file
from tests.gui.driving import settle, type_at_end, wait_for_cards
from tests.support.logs import ClaudeLog
from tests.test_packaging import PACKAGING

LANGUAGES = ("zh", "ja")
EXTRACTOR = runpy.run_path(str(PACKAGING / "translations.py"))


def catalogue(language):
    return polib.pofile(str(catalogue_file(language)))


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_string_is_translated_and_no_translation_is_left_over(language):
    translated = {(e.msgid, e.msgid_plural) for e in catalogue(language).translated_entries()}
    assert sorted(translated ^ EXTRACTOR["source_strings"]().items()) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_keep_their_placeholders(language):
    texts = [
        (e.msgid, text)
        for e in catalogue(language)
        for text in e.msgstr_plural.values() or [e.msgstr]
    ]
    assert [text for english, text in texts if placeholders(english) != placeholders(text)] == []


def test_no_template_is_built_at_run_time():
    assert EXTRACTOR["untranslatable_calls"]() == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_english_is_left_in_the_window_or_its_dialogs(qtbot, launch, soul, language, home):
    soul.storage.settings.update(lambda now: replace(now, language=language))
    (home / "商店").mkdir()
    soul.memory.projects.add(home / "商店")
    desktop = launch()
    window, dialogs = desktop.window, desktop.window.dialogs
    for tab in range(window.project.tabs.count()):
        window.project.tabs.setCurrentIndex(tab)
    for show in (window.pages.show_agents, dialogs.settings, dialogs.search, dialogs.review):
        show()
    window.project.edit_project()
    qtbot.waitUntil(lambda: not desktop.app.reads.busy)
    texts = [w.text() for kind in (QLabel, QAbstractButton) for w in window.findChildren(kind)]
    texts += [bar.tabText(n) for bar in window.findChildren(QTabBar) for n in range(bar.count())]
    without_own_script = {text for text in texts if re.fullmatch(r"[ -~]*[a-z]{3}[ -~]*", text)}
    assert without_own_script <= {"Soul", *map(agent_name, AGENT_IDS)}


def test_switching_to_chinese_keeps_the_typing(qtbot, desktop, soul, home, project):
    ClaudeLog(home, project).turn("Never commit unless I ask.")
    type_at_end(desktop.window.about_you.editor.edit, "typed")
    english = desktop.window
    soul.storage.settings.update(lambda now: replace(now, language="zh"))
    qtbot.waitUntil(lambda: desktop.window is not english)
    settle()
    window = desktop.window
    panes = (window.about_you, window.project, window.inbox)
    assert [pane.accessibleName() for pane in panes] == ["关于你", "当前项目", "待记录"]
    assert window.about_you.editor.edit.text == "typed\n"
    (card,) = wait_for_cards(qtbot, window.inbox.cards, 1)
    buttons = {piece.act: piece.text for piece in window.inbox.cards.layout_of(card).pieces}
    assert (buttons[Act.ACCEPT], buttons[Act.DISMISS]) == ("写入", "忽略")
