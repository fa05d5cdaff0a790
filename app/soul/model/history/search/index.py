"""What the search index holds for a turn, and how a query is put to it."""

import re

from soul.model.history.turn_body import TurnBody

MOST_TERMS = 32
LONGEST_TERM = 200
UNSPACED = "\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"

_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_PLUS_PLUS = re.compile(r"\+\+(?<=[A-Za-z]\+\+)")
_SHARP = re.compile(r"#(?<=\b[CFcf]#)")
_TERM = re.compile(r'"([^"]+)"|(\S+)')


def columns(turn: TurnBody, model_summary: str) -> tuple[str, str]:
    """An extracted summary only repeats the turn, so just a model's is indexed."""
    asked = [turn.trigger, *turn.typed, model_summary]
    files = [path.removeprefix(turn.cwd) for path in turn.files]
    answered = [*turn.replies, *files, *turn.commands, *turn.failures]
    return _searchable("\n".join(asked)), _searchable("\n".join(answered))


def terms_of(query: str) -> list[str]:
    """Words, and phrases in double quotes. Nothing else has a meaning, so nothing is an error."""
    clean = query.replace("\0", " ").encode("utf-8", "replace").decode()
    terms = ((phrase or word)[:LONGEST_TERM] for phrase, word in _TERM.findall(clean))
    return [term for term in terms if any(map(str.isalnum, term))][:MOST_TERMS]


def phrase(term: str) -> str:
    return '"' + _searchable(term).replace('"', " ") + '"'


def character_pairs(term: str) -> list[str]:
    """A Chinese or Japanese sentence as its overlapping pairs, most of which are words."""
    pieces = _UNSPACED_RUN.split(term)
    pairs = [run[at : at + 2] for run in pieces[1::2] for at in range(max(1, len(run) - 1))]
    return pairs + terms_of(" ".join(pieces[::2]))


def _searchable(text: str) -> str:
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
