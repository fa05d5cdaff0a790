"""Matching words: their stems, and long lists of them."""

import re
from collections.abc import Iterable

_ENDING = re.compile(
    r"(?:ing(?<=...ing)|ed(?<=...ed)|ions?(?:(?<=...ation)|(?<=...ations))|s(?<![su]s))$"
)


def stem(word: str) -> str:
    """What the forms of a lower-case English word share: "migrat" for migrate and migrations."""
    if len(word) < 4 or not word.isalpha():
        return word
    word = _ENDING.sub("", word[:-3] + "y" if word.endswith("ies") else word)
    is_doubled = word[-1] == word[-2] != "s"
    return word[:-1] if len(word) > 3 and (word[-1] == "e" or is_doubled) else word


def any_of(options: Iterable[str]) -> str:
    """An expression for these strings, longest first, that branches once per first character."""
    by_initial: dict[str, list[str]] = {}
    for option in sorted(options, key=lambda option: (-len(option), option)):
        by_initial.setdefault(option[0], []).append(re.escape(option[1:]))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in by_initial.items())
