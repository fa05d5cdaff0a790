"""A sentence reduced to its word classes, and patterns that are written over those classes.

"Please never push to main" becomes BREAK NEVER WORK TO CRAFT. Each class is kept as one character,
so that a pattern is an ordinary, and very short, regular expression.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from soul.model.inbox.detection.vocabulary import chinese, english, japanese

# Words outside the vocabulary are classed by their shape.
SHAPES = (
    "WORD",
    "WORD_S",
    "WORD_ED",
    "WORD_ING",
    "NUMBER",
    "PATH",
    "CODE",
    "HAN",
    "QUESTION",
    "COLON",
    "QUOTED",
)
NAMES = tuple(dict.fromkeys([*english.CLASSES, *chinese.CLASSES, *japanese.CLASSES, *SHAPES]))
# Patterns compile and run much faster while every mark is below 256.
MARKS = {name: chr(0xA1 + index) for index, name in enumerate(NAMES)}
GROUPS = {
    "BREAK": ("BREAK", "COLON"),
    "VERB": ("USE", "REPLY", "WORK", "DO", "BEHAVE"),
    "ACT": ("USE", "REPLY", "WORK", "DO"),
    "THING": ("CRAFT", "STRUCTURE", "TOOL"),
    "TRADE": ("CRAFT", "STRUCTURE", "TOOL", "WORK", "REPLY"),
}
CJK = "\u3040-\u30ff\u3400-\u9fff"
_FOLD = str.maketrans(chinese.TRADITIONAL + "’‘", chinese.SIMPLIFIED + "''")
_LATIN = r"`[^`]{1,80}`|[@/]?[a-z0-9_]+(?:[./\\-][a-z0-9_]+)*/?|[§,;:(?，；：、（？—–]|\s-+\s|\.\.+"
_LATIN_TOKEN = re.compile(_LATIN)
# Neither "and/or" nor "os.path" is a path.
_PATH = re.compile(
    r"""^`?(?:[@/.]|(?:src|lib|apps?|pkg|tests?|docs|scripts|packages)/)|\\|/.*/|/`?$
    |\.(?:[a-z]{1,3}|json|ya?ml|toml|html|scss|lock|java|proto|example)\b""",
    re.VERBOSE,
)
_SIGNS = {"BREAK": ",;(，；、（—–", "COLON": ":：", "QUESTION": "?？", "QUOTED": "§"}
_BREAK, _SKIP = MARKS["BREAK"], MARKS["SKIP"]
_RUN_TOGETHER = _BREAK + MARKS["HAN"]
_NAMED_THINGS = (MARKS["MEMO"], MARKS["TOOL"])


@dataclass(frozen=True, slots=True)
class Skeleton:
    """`marks[i]` is the class of `words[i]`. Both begin with a BREAK, as every clause does."""

    marks: str
    words: list[str]


def pattern(source: str) -> re.Pattern[str]:
    """Compile a regular expression in which upper-case names stand for word classes."""

    def expand(match: re.Match[str]) -> str:
        if match[0].startswith("["):
            return re.sub(r"[A-Z_]+", lambda name: marks_of(name[0]), match[0])
        return f"[{marks_of(match[0])}]"

    return re.compile("".join(re.sub(r"\[[^]]*]|[A-Z_]+", expand, source).split()))


def marks_of(name: str) -> str:
    return "".join(MARKS[member] for member in GROUPS.get(name, (name,)))


def phrases(*names: str) -> Iterator[str]:
    """Every phrase of these classes, in all languages."""
    for language in (english, chinese, japanese):
        for name in names:
            listed = language.CLASSES.get(name, "").split(",")
            yield from (fold(" ".join(phrase.split())) for phrase in listed if phrase)


def fold(text: str) -> str:
    lowered = text.lower()
    return lowered if lowered.isascii() else lowered.translate(_FOLD)


def any_of(options: Iterable[str]) -> str:
    """An expression for these strings, longest first, that branches once per first character."""
    by_initial: dict[str, list[str]] = {}
    for option in sorted(options, key=lambda option: (-len(option), option)):
        by_initial.setdefault(option[0], []).append(re.escape(option[1:]))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in by_initial.items())


@cache
def _lexicon() -> dict[str, str]:
    marks = {phrase: MARKS[name] for name in NAMES for phrase in phrases(name)}
    return marks | {sign: MARKS[name] for name, signs in _SIGNS.items() for sign in signs}


@cache
def _beginnings() -> frozenset[str]:
    """The unfinished phrases: "from" and "from now", for "from now on"."""
    split = [phrase.split() for phrase in _lexicon() if " " in phrase]
    return frozenset(" ".join(words[:end]) for words in split for end in range(1, len(words)))


@cache
def _mixed_token() -> re.Pattern[str]:
    known = any_of(phrase for phrase in _lexicon() if len(phrase) > 1 and not phrase.isascii())
    return re.compile(f"{_LATIN}|{known}|[{CJK}]|(?<=[{CJK}]) (?=[{CJK}])")


def skeleton_of(sentence: str) -> Skeleton:
    text = fold(sentence).replace("'", "")
    tokens = (_LATIN_TOKEN if text.isascii() else _mixed_token()).findall(text)
    lexicon, beginnings = _lexicon(), _beginnings()
    marks, words = [_BREAK], [""]
    index, count = 0, len(tokens)
    while index < count:
        word = longer = tokens[index]
        index = end = index + 1
        while longer in beginnings and end < count:
            longer = f"{longer} {tokens[end]}"
            end += 1
            if longer in lexicon:
                word, index = longer, end
        mark = lexicon.get(word) or _shape(word)
        if mark != _SKIP and not (mark == marks[-1] and mark in _RUN_TOGETHER):
            marks.append(mark)
            words.append(word)
    return Skeleton("".join(marks), words)


def _shape(word: str) -> str:
    if word.isalpha():
        if not word.isascii():
            return MARKS["HAN"]
        if word.endswith("ing"):
            return MARKS["WORD_ING"]
        if word.endswith("ed"):
            return MARKS["WORD_ED"]
        return MARKS["WORD_S" if word[-1] == "s" and word[-2:] != "ss" else "WORD"]
    if word[0] in "`@/" and (known := _lexicon().get(word.strip("`@/"))) in _NAMED_THINGS:
        return str(known)
    if word[0].isdigit():
        return MARKS["NUMBER"]
    if word[0].isspace() or word[0] == ".":
        return _BREAK
    if _PATH.search(word):
        return MARKS["PATH"]
    return MARKS["CODE" if word[0] == "`" or "_" in word else "WORD"]
