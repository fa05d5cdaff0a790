"""Reads a rule into clauses of terms: stemmed words, each with the part that it plays."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from soul.model.base.words import any_of, stem
from soul.model.rules.likeness.words import EMPHASIS, RUNNING, STEERING, SUBCOMMANDS, SYNONYMS

Role = Literal["want", "ban", "before", "after", "without", "into", "from"]


class Term(NamedTuple):
    word: str
    role: Role


CONSENT = Term("(consent)", "without")
ONLY = Term("(only)", "want")

_LOOKING_BACK: dict[str, Role] = {
    "ban before": "ban",
    "came before": "before",
    "came after": "after",
}
_MARKDOWN = re.compile(
    r"^\s*(?:[-*+>]|\d{1,3}[.)]|#+)\s+(?:\[[ x]]\s)?|<!--.{0,500}?-->|(?<=])\(\S+\)"
)
_LABEL = re.compile(r"^\*\*[^*]{1,40}(?::\*\*|\*\*:)(?=\s*\S+\s)")
_WORD = r"(?:--?|\.)?(?![./])(?:[./]?[^\W\u3040-\u9fff]+)+[+#]*"
_HYPHEN = re.compile(r"-(?<=\w-)(?=\w)")
_DECORATION = re.compile(r"['’`*]")
_PAUSES = {",": "comma", "、": "comma", ":": "colon", ";": "semicolon"}
_BREAK = ",;:.!?()。、—"


@cache
def _meanings() -> dict[str, tuple[str, str]]:
    """Each known phrase as (how it steers, or "word"; the word that it stands for)."""

    def phrases(listed: str) -> list[str]:
        return [" ".join(phrase.split()) for phrase in listed.split(",")]

    known = {p: ("word", stem(word)) for word, listed in SYNONYMS.items() for p in phrases(listed)}
    return known | {p: (kind, "") for kind, listed in STEERING.items() for p in phrases(listed)}


@cache
def _token() -> re.Pattern[str]:
    spaced = any_of(phrase for phrase in _meanings() if phrase.isascii() and " " in phrase)
    unspaced = any_of(phrase for phrase in _meanings() if not phrase.isascii())
    # The look-aheads spare each character the long lists that cannot match it.
    return re.compile(
        rf"(?=[a-z]++ )(?:{spaced})\b|{_WORD}|[{_BREAK}]"
        rf"|(?=[^\0-\xff])(?:{unspaced}|[\u30a1-\u30ff]+|[\u3400-\u9fff])"
    )


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    text = _LABEL.sub("", _MARKDOWN.sub("", text))
    text = _DECORATION.sub("", _HYPHEN.sub(" ", text))
    return _token().findall(" ".join([word for word in text.split() if word not in EMPHASIS]))


@lru_cache(maxsize=8192)
def _meaning(word: str) -> tuple[str, str]:
    if word in _BREAK:
        return _PAUSES.get(word, "end"), ""
    return _meanings().get(word) or ("word", stem(word.strip("_") or word))


class Opening(NamedTuple):
    """How a clause begins, which tells an instruction from the rest of a series."""

    after: str  # the kind of break before it; "end" for the start of a sentence
    is_steered: bool  # it has a word such as "use" or "never"


class Parsed(NamedTuple):
    clauses: list[list[Term]]
    deeds: frozenset[str]
    """Whether things are run or written. Most rules leave this unsaid, so it is not a term."""
    programs: frozenset[str]
    """The words that stand where a command line has its program: "npm" in "npm test"."""
    openings: tuple[Opening, ...] = ()
    """One for each clause."""
    label: frozenset[str] = frozenset()
    """The words of a bold label in front, which may say where the rule holds."""


def parse(text: str) -> Parsed:
    reader = _Reader()
    words = _words(text)
    tokens = list(map(_meaning, words))
    kinds = [kind for kind, _ in tokens]
    for index, (kind, word) in enumerate(tokens):
        if kind == "word":
            reader.add(word)
        elif kind == "ignore":
            continue
        elif kind == "comma" and "or" in kinds[index:]:
            continue  # "never npm, yarn or bun" is one list under one ban
        elif kind in ("comma", "colon", "semicolon", "end", "and", "reason"):
            reader.end_clause(kind)
        else:
            reader.steer(kind)
    reader.end_clause("end")
    openings = tuple(reader.openings)
    return Parsed(reader.clauses, _deeds(words, kinds), _programs(words), openings, _label(text))


def _label(text: str) -> frozenset[str]:
    found = _LABEL.match(_MARKDOWN.sub("", text)) if "**" in text else None
    meanings = map(_meaning, _words(found[0]) if found else ())
    return frozenset(word for kind, word in meanings if kind == "word")


def _deeds(words: list[str], kinds: list[str]) -> frozenset[str]:
    """Find the actions that a rule names. To test something is to run its tests."""
    deeds = frozenset(["run", "write"]).intersection(kinds)
    if deeds or RUNNING.isdisjoint(words):
        return deeds
    subjects = (word for word, kind in zip(words, kinds, strict=True) if kind == "word")
    return frozenset(["run"] if next(subjects, "") in RUNNING else [])


def _programs(words: list[str]) -> frozenset[str]:
    if SUBCOMMANDS.isdisjoint(words):
        return frozenset()
    return frozenset(stem(word) for word, following in pairwise(words) if following in SUBCOMMANDS)


class _Reader:
    def __init__(self) -> None:
        self.clauses: list[list[Term]] = []
        self.openings: list[Opening] = []
        self._after, self._is_steered = "end", False
        self._terms: list[Term] = []
        self._role: Role = "want"
        self._explaining = False
        self._just_banned = False
        self._opens_with_scope = False
        self._in_banned_list = False

    def add(self, word: str) -> None:
        self._just_banned = False
        if not self._explaining:
            self._terms.append(Term(word, self._role))
            self._is_steered |= self._role == "ban"

    def end_clause(self, kind: str) -> None:
        # "Never: amend; rebase" bans every item.
        if kind in ("colon", "end"):
            self._in_banned_list = kind == "colon" and self._just_banned
        # "Don't commit and push" bans both; a later "use" or "always" lifts the ban.
        if kind != "and":
            self._role = "ban" if self._in_banned_list else "want"
        # "In Makefiles, use tabs" is one rule, and does not say "use tabs".
        if self._terms and not (self._opens_with_scope and kind == "comma"):
            self.clauses.append(self._terms)
            self.openings.append(Opening(self._after, self._is_steered))
            self._terms, self._after, self._is_steered = [], kind, False
        self._opens_with_scope = False
        self._just_banned = self._in_banned_list
        self._explaining = kind == "reason" or (self._explaining and kind in ("comma", "and"))

    def steer(self, kind: str) -> None:
        match kind:
            case "want" if self._role != "want" and not self._just_banned:
                self.end_clause("comma")
            case "ban" | "before" | "after" | "without" | "into" | "from":
                self._opens_with_scope |= kind != "ban" and not self._terms
                self._role, self._just_banned = kind, kind == "ban"
            case "scope" if not self._terms and self._role == "want":
                self._opens_with_scope = True
            case "over" if self._role == "want":
                self._role = "ban"
            case "only":
                self._terms.append(ONLY)
            case "ban before" | "came before" | "came after":
                self._recast(_LOOKING_BACK[kind])
            case "consent" | "when asked" | "ask first":
                self._need_consent(kind)
        self._is_steered |= kind == "want" or any(t.role == "ban" for t in self._terms)

    def _recast(self, role: Role) -> None:
        """Apply a steering word to what stands before it, as Chinese and Japanese have it."""
        self._terms = [Term(t.word, role) if t.role == "want" else t for t in self._terms]

    def _need_consent(self, kind: str) -> None:
        """Read "only commit when I ask" and "ask before committing" as bans that consent lifts."""
        if kind == "ask first" and self._role == "ban":
            self._terms.append(Term("ask", "ban"))
            self._role = "before"
            return
        if kind != "consent" and not any(term.role == "ban" for term in self._terms):
            self._terms = [Term(term.word, "ban") for term in self._terms if term != ONLY]
            self._role, self._just_banned = "ban", True
        self._terms.append(CONSENT)
