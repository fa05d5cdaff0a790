"""Cursor keys beside a fold, in lines of either direction."""

import faulthandler
from itertools import product

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from soul.gui.editor.folding import set_hidden
from tests.gui.driving import press

WORDS = ("Use pnpm", "أجب بالعربية")
KEYS = ("Left", "Right", "Up", "Down", "Home", "End", "PgUp", "PgDown")
MODIFIERS = ("", "Shift+", "Ctrl+", "Ctrl+Shift+")


@pytest.fixture(autouse=True)
def _end_the_run_if_qt_never_returns():
    faulthandler.dump_traceback_later(120, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize("below", ["", "\nNext", "\nשלום"])
def test_every_cursor_key_returns_and_leaves_the_cursor_in_sight(showing, below):
    for title, first, last in product(WORDS, repeat=3):
        text = f"## {title}\n- {first}\n- {last}{below}"
        edit = showing(text.encode()).edit
        places = [(0, 99, None), *[(3, 0, 0)] * bool(below)]
        for place, modifiers, key in product(places, MODIFIERS, KEYS):
            edit.setTextCursor(edit.span(*place))
            set_hidden(edit.document(), range(1, 3), hidden=True)
            QTest.keySequence(edit, QKeySequence(modifiers + key))
            assert edit.textCursor().block().isVisible(), (text, modifiers, key)
        assert edit.text == text


def test_an_arrow_steps_over_a_fold_and_shift_selects_it(showing):
    edit = showing(f"## Style\n- {WORDS[1]}\nNext\n".encode()).edit
    edit.setTextCursor(edit.span(0, 99))
    set_hidden(edit.document(), range(1, 2), hidden=True)
    press(edit, "Right")
    assert (edit.line, edit.before_cursor) == (2, "")
    press(edit, "Shift+Left")
    assert (edit.line, edit.before_cursor) == (0, "## Style")
    assert WORDS[1] in edit.textCursor().selectedText()
    assert not edit.document().findBlockByNumber(1).isVisible()
