"""What the search index holds for a turn, and how a query is put to it."""

from re import Match

from soul.model.agents.logs.transcript import Turn
from soul.model.base.words import lazy
from soul.model.history.search.letters import CLUSTERED, UNSPACED, clusters_in, folded

VERSION = 2  # raise it when `columns` gives other text, and every index is built again
PRIVATE_PLANE = 0xF0000

_UNSPACED_RUN = lazy(f"([{UNSPACED}]+)")
_CLUSTERED_RUN = lazy(f"[{CLUSTERED}]+")
_PLUS_PLUS = lazy(r"\+\+(?<=[A-Za-z]\+\+)")
_SHARP = lazy(r"#(?<=\b[CFcf]#)")


def columns(turn: Turn, model_summary: str) -> tuple[str, str]:
    # An extracted summary only repeats the turn, so just a model's is indexed.
    asked = [turn.trigger, *turn.typed, model_summary]
    files = [path.removeprefix(turn.cwd) for path in turn.files]
    answered = [*turn.replies, *files, *turn.commands, *turn.failures]
    return searchable("\n".join(asked)), searchable("\n".join(answered))


def phrase(text: str) -> str:
    """Quote text, so that nothing in it has a meaning to FTS5."""
    return '"' + searchable(text).replace('"', " ") + '"'


def searchable(text: str) -> str:
    """Fold text for the index. In a script without spaces each letter becomes a word."""
    if "+" in text:
        text = _PLUS_PLUS.sub("plusplus ", text)
    if "#" in text:
        text = _SHARP.sub("sharp ", text)
    if text.isascii():
        return text
    pieces = _UNSPACED_RUN.split(_CLUSTERED_RUN.sub(_spaced, folded(text)))
    pieces[1::2] = map(" ".join, pieces[1::2])
    return " ".join(pieces)


def _spaced(run: Match[str]) -> str:
    # FTS5 would drop the marks, which tell words apart. It keeps private-use characters.
    words = (
        cluster[0] + "".join(chr(PRIVATE_PLANE + ord(mark)) for mark in cluster[1:])
        for cluster in clusters_in(run[0])
    )
    return f" {' '.join(words)} "
