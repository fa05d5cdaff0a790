"""Long lists of phrases as regular expressions that stay fast."""

import re
from collections.abc import Iterable


def any_of(options: Iterable[str]) -> str:
    """An expression for these strings, longest first, that branches once per first character."""
    by_initial: dict[str, list[str]] = {}
    for option in sorted(options, key=lambda option: (-len(option), option)):
        by_initial.setdefault(option[0], []).append(re.escape(option[1:]))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in by_initial.items())
