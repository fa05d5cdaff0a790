"""Matching words: their stems, long lists of them, and expressions compiled on first use."""

import re
from collections.abc import Iterable
from typing import Any, cast


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """Make a pattern that is compiled on first use. It cannot be passed to `re`'s functions."""
    return cast(re.Pattern[str], _Uncompiled(source, flags))


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(*self._arguments), name)
        setattr(self, name, value)
        return value


_ENDING = lazy(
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
