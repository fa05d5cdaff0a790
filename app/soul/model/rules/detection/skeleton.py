"""A sentence reduced to its word classes.

"Please never push to main" becomes BREAK NEVER WORK TO CRAFT. Each class is kept as one character,
so that a pattern is an ordinary, and very short, regular expression.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from soul.model.base.words import lazy
from soul.model.rules.detection.vocabulary import chinese, english, japanese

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
# No word is made of these. Patterns compile and run much faster while they are below 256.
MARKS = {name: chr(ord("§") + 1 + index) for index, name in enumerate(NAMES)}
_FOLD = dict(zip(chinese.TRADITIONAL + "’‘", chinese.SIMPLIFIED + "''", strict=True))
_FOLDED = lazy(f"[{''.join(_FOLD)}]")
_SPACED = (
    r"[@/]?[a-z0-9_]+(?:[./\\-][a-z0-9_]+)*/?|[§,;:(?，；：、（？—–]|`[^`]{1,80}`|\s-+\s|\.\.+"
)
_SPACED_TOKEN = lazy(_SPACED)
# Neither "and/or" nor "os.path" is a path.
_PATH = lazy(
    r"""^`?(?:[@/.]|(?:src|lib|apps?|pkg|tests?|docs|scripts|packages)/)|\\|/.*/|/`?$
    |\.(?:[a-z]{1,3}|json|ya?ml|toml|html|scss|lock|java|proto|example)\b""",
    re.VERBOSE,
)
_SIGNS = {"BREAK": ",;(，；、（—–", "COLON": ":：", "QUESTION": "?？", "QUOTED": "§"}
_BREAK, _SKIP = MARKS["BREAK"], MARKS["SKIP"]
_AND, _HAN = MARKS["AND"], MARKS["HAN"]
_RUN_TOGETHER = frozenset([_HAN * 2, _BREAK * 2, _BREAK + _AND, _AND + _BREAK])
_NAMED_THINGS = (MARKS["MEMO"], MARKS["TOOL"])


@dataclass(frozen=True, slots=True)
class Skeleton:
    """A sentence's words and their classes, `marks`. Both begin with a BREAK, as clauses do."""

    marks: str
    words: list[str]


def phrases(*names: str) -> Iterator[str]:
    """Every phrase of these classes, in all languages."""
    for language in (english, chinese, japanese):
        for name in names:
            listed = language.CLASSES.get(name, "").split(",")
            yield from (fold(" ".join(phrase.split())) for phrase in listed if phrase)


def fold(text: str) -> str:
    lowered = text.lower()
    return lowered if lowered.isascii() else _FOLDED.sub(lambda char: _FOLD[char[0]], lowered)


@cache
def _lexicon() -> dict[str, str]:
    marks = {phrase: MARKS[name] for name in NAMES for phrase in phrases(name)}
    return marks | {sign: MARKS[name] for name, signs in _SIGNS.items() for sign in signs}


@cache
def _beginnings() -> dict[str, str]:
    """The unfinished phrases ("from" and "from now", for "from now on"), and what joins on more."""
    spaced = [phrase.split() for phrase in _lexicon() if " " in phrase]
    unspaced = [phrase for phrase in _lexicon() if not phrase.isascii()]
    beginnings = {" ".join(words[:end]): " " for words in spaced for end in range(1, len(words))}
    return beginnings | {phrase[:end]: "" for phrase in unspaced for end in range(1, len(phrase))}


@cache
def _mixed_token() -> re.Pattern[str]:
    """Match Chinese and Japanese by the character; of an unknown run, only the first."""
    letter = r"[^\W\0-\xff]"
    unused = rf"[^\W\0-\xff{re.escape(''.join(sorted(set(''.join(_lexicon())))))}]"
    return re.compile(
        rf"[\u3040-\u30ff\u3400-\u9fff](?<!{unused}{{2}})|{_SPACED}| (?<={letter} )(?={letter})"
    )


def skeleton_of(sentence: str) -> Skeleton:
    text = fold(sentence).replace("we're", "we are").replace("'", "")
    tokens = (_SPACED_TOKEN if text.isascii() else _mixed_token()).findall(text)
    lexicon, beginnings = _lexicon(), _beginnings()
    marks, words = [_BREAK], [""]
    index, count = 0, len(tokens)
    while index < count:
        word = longer = tokens[index]
        index = end = index + 1
        while longer in beginnings and end < count:
            longer += beginnings[longer] + tokens[end]
            end += 1
            if longer in lexicon:
                word, index = longer, end
        mark = lexicon.get(word) or _shape(word)
        if mark != _SKIP and marks[-1] + mark not in _RUN_TOGETHER:
            marks.append(mark)
            words.append(word)
    return Skeleton("".join(marks), words)


@lru_cache(maxsize=8192)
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
