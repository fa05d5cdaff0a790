"""Colours for a fenced code block, by the language that its fence names."""

from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtGui import QTextBlock

from soul.gui.editor import syntax

if TYPE_CHECKING:
    from pygments.lexer import Lexer

LONGEST_LINE = 500  # some lexers take very long over a longer one
# The first of Pygments' kinds of token that fits gives the colour.
TONES = {
    "Token.Comment": "muted",
    "Token.Keyword": "accent",
    "Token.Operator.Word": "accent",
    "Token.Name.Tag": "accent",
    "Token.Name.Variable": "accent",
    "Token.Literal.Number": "accent",
    "Token.Literal.String": "good",
    "Token.Generic.Inserted": "good",
    "Token.Generic.Deleted": "bad",
}
Colours = list[tuple[str, int, int]]  # each with its stretch of the line


def colours_of(block: QTextBlock, *, alone: bool) -> Colours:
    """Colour a line of code. `alone` spares a key the other lines, and misses what spans them."""
    lines = syntax.run_around(block, lambda at: syntax.is_code(at.userState()))
    language = next(iter(lines[0].text().lstrip(" \t`~").lower().split()), "") if lines else ""
    lines = [block] if alone else lines[1:]
    if not (language and block in lines):
        return []
    code = "".join(f"{line.text()[:LONGEST_LINE]}\n" for line in lines)
    return _coloured(code, language).get(lines.index(block), [])


@lru_cache(maxsize=32)
def _coloured(code: str, language: str) -> dict[int, Colours]:
    lexer, found = _lexer(language), defaultdict[int, Colours](list)
    line = column = 0
    for _, kind, text in lexer.get_tokens_unprocessed(code) if lexer else ():
        tone = next((tone for name, tone in TONES.items() if str(kind).startswith(name)), "")
        for number, part in enumerate(text.split("\n")):
            line, column = (line + 1, 0) if number else (line, column)
            found[line] += [(tone, column, column + len(part))] * bool(tone and part)
            column += len(part)
    return found


@lru_cache(maxsize=32)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name  # noqa: PLC0415 - only for a file with code

    try:
        return get_lexer_by_name(language)
    except ValueError:
        return None
