import re

import pytest

from soul.model.base.hidden_text import remove_hidden, reveal_hidden


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("safe\u202etxt", "safe⟨U+202E⟩txt"),
        ("a\u200b\u200db", "a⟨U+200B⟩⟨U+200D⟩b"),
        ("\U000e0041hi", "⟨U+E0041⟩hi"),
        ("🏴\U000e0072\U000e007f", "🏴⟨U+E0072⟩⟨U+E007F⟩"),
        ("😀\ufe01\ufe02", "😀⟨U+FE01⟩⟨U+FE02⟩"),
        ("a\ufe0f \x1b[8m \u200f", "a⟨U+FE0F⟩ ⟨U+001B⟩[8m ⟨U+200F⟩"),
    ],
)
def test_hidden_characters_are_shown(text, shown):
    assert reveal_hidden(text) == shown
    assert remove_hidden(text) == re.sub("⟨.*?⟩", "", shown)


@pytest.mark.parametrize(
    "text",
    [
        "👩🏽\u200d💻 ❤\ufe0f\u200d🔥 ⚠\ufe0f 1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "می\u200cخواهم שלום\u200f ภาษา\u200bไทย 葛\U000e0100",
        "tab\tand\xa0space\u3000中文\r\n",
    ],
)
def test_what_emoji_and_scripts_need_is_left_alone(text):
    assert reveal_hidden(text) == text
