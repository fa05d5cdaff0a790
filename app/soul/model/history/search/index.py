"""What the search index holds for a turn, and how a query is put to it."""

from soul.model.base.patterns import lazy
from soul.model.history.turn_body import TurnBody

VERSION = 1  # raise it when `columns` gives other text, and every index is built again
UNSPACED = "\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"

_UNSPACED_RUN = lazy(f"([{UNSPACED}]+)")
_PLUS_PLUS = lazy(r"\+\+(?<=[A-Za-z]\+\+)")
_SHARP = lazy(r"#(?<=\b[CFcf]#)")


def columns(turn: TurnBody, model_summary: str) -> tuple[str, str]:
    """An extracted summary only repeats the turn, so just a model's is indexed."""
    asked = [turn.trigger, *turn.typed, model_summary]
    files = [path.removeprefix(turn.cwd) for path in turn.files]
    answered = [*turn.replies, *files, *turn.commands, *turn.failures]
    return searchable("\n".join(asked)), searchable("\n".join(answered))


def phrase(text: str) -> str:
    """Quoted, so that nothing in it has a meaning to FTS5."""
    return '"' + searchable(text).replace('"', " ") + '"'


def searchable(text: str) -> str:
    """Each Chinese, Japanese or Korean character becomes a word, to be found as a phrase."""
    if "+" in text:
        text = _PLUS_PLUS.sub("plusplus ", text)
    if "#" in text:
        text = _SHARP.sub("sharp ", text)
    if text.isascii():
        return text
    pieces = _UNSPACED_RUN.split(text)
    pieces[1::2] = map(" ".join, pieces[1::2])
    return " ".join(pieces)
