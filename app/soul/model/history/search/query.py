"""Turns what was typed into terms: the words that matter, each with the forms it may have."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import chain, islice
from string import ascii_lowercase
from typing import NamedTuple

from soul.model.base.words import lazy, stem
from soul.model.history.search import letters
from soul.model.history.search.index import phrase
from soul.model.history.search.language import ENGLISH_FILLERS, FORMS, HAN_FILLERS
from soul.model.history.search.letters import Folded, folded
from soul.model.history.search.lookup import Lookup, indexed_stem

MONTHS = "january february march april may june july august september october november december"
DAYS_AFTER = 7  # for which people still speak of a thing

_MONTH = f"(?P<name>{MONTHS.replace(' ', '|')})"
_DAY, _YEAR = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b", r"(?:,? ?(?P<year>\d{4})\b)"
# The fullest first. A month's name alone may be a word, as "may" is.
_SPELLINGS = (
    r"\b(?P<year>\d{4})-(?P<month>[01]\d)(?:-(?P<day>[0-3]\d))?\b",
    r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>1?\d) ?月(?: ?(?P<day>[0-3]?\d) ?[日号])?",
    rf"\b{_DAY} (?:of )?{_MONTH}\b{_YEAR}?",
    rf"\b{_MONTH} {_DAY}{_YEAR}?",
    rf"\b{_MONTH}{_YEAR}",
    rf"\b(?:in|of|during) {_MONTH}\b",
)
Ranges = tuple[tuple[int, int], ...]  # in code points

MOST_TERMS, LONGEST_TERM, MOST_FORMS = 32, 200, 24
# In letters. Shorter words are too like each other for a guess.
SHORTEST_BEGINNING, SHORTEST_STEM, SHORTEST_TYPO, SHORTEST_PART = 2, 4, 5, 6
LONGEST_SUFFIX, LONGEST_TYPO = 5, 24
SHORTEST_STRETCH = 3  # in letters with their marks: a word has about so many
COMMON = 30  # A word that so many rows have is taken as finished.

_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_PLAIN_QUOTES = str.maketrans("’“”", '\'""')
_PIECE = lazy(
    r'"(?P<quoted>[^"]+)"|(?P<hiragana>[\u3040-\u309f]+)|(?P<katakana>[\u30a1-\u30fa\u30fc\uff66-\uff9f]+)'
    rf"|(?P<han>(?:(?![\u3040-\u30ff\uff66-\uff9f])[{letters.UNSPACED}])+)"
    rf'|(?P<clustered>[{letters.CLUSTERED}]+)|(?P<word>[^\s",;、。{letters.UNSPACED}{letters.CLUSTERED}]+)'
)
_IN_CLUSTERS = lazy(f"[{letters.CLUSTERED}]")
_CORE = lazy(r"[^\W_](?:.*[^\W_])?(?:\+\+|#)?")
_CLITIC = lazy(r"'(?:s|re|ve|ll|d|m)$")
_HUMP = lazy(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class NamedDate(NamedTuple):
    written: str
    month: int
    day: int | None
    year: int | None

    def covers(self, moment: float) -> bool:
        """Whether something said then is of that day or month, or of just after it."""
        said = date.fromtimestamp(moment).toordinal()
        days = map(date.fromordinal, range(said - DAYS_AFTER, said + 1))
        return any(
            (day.month, day.day, day.year)
            == (self.month, self.day or day.day, self.year or day.year)
            for day in days
        )


def date_in(text: str) -> NamedDate | None:
    for spelling in _SPELLINGS:
        if found := re.search(spelling, text, re.IGNORECASE | re.ASCII):
            parts = found.groupdict()
            name = parts.get("name")
            month = MONTHS.split().index(name.lower()) + 1 if name else int(parts["month"])
            day, year = (int(parts[key]) if parts.get(key) else None for key in ("day", "year"))
            return NamedDate(found[0], month, day, year)
    return None


class QueryTerm(NamedTuple):
    text: str
    expression: str  # for FTS5
    pattern: str  # finds in a text, as nearly as a pattern can, what the expression matches


class Query:
    """A parsed search: a group of terms for each keyword. The last may be `unfinished`."""

    def __init__(
        self, keywords: Sequence[str], lookups: Sequence[Lookup], *, unfinished: bool = False
    ) -> None:
        self._lookups = lookups
        self.groups: list[list[QueryTerm]] = []
        self.date = date_in(" ".join(keywords))
        room = MOST_TERMS
        for keyword in keywords:
            text = keyword.replace("\0", " ").encode("utf-8", "replace").decode()
            if self.date and len((rest := text.replace(self.date.written, " ")).split()) > 2:
                text = rest  # in a question it says when, not what
            if group := list(dict.fromkeys(islice(self._terms_in(text, unfinished), room))):
                self.groups.append(group)
                room -= len(group)
        self.terms = list(dict.fromkeys(chain(*self.groups)))

    def ranges_in(self, text: str) -> Ranges:
        """Where the terms are. Matches that overlap, as pairs of characters do, become one."""
        plain = Folded(text)
        found = (match for pattern in self._patterns for match in pattern.finditer(plain.text))
        ranges: list[tuple[int, int]] = []
        for start, end in sorted(map(plain.span_of, found)):
            if ranges and not text[ranges[-1][1] : start].strip(" "):
                start, earlier_end = ranges.pop()
                end = max(end, earlier_end)
            ranges.append((start, end))
        return tuple(ranges)

    def first_in(self, text: str) -> int | None:
        plain = Folded(text)
        found = filter(None, (pattern.search(plain.text) for pattern in self._patterns))
        return min((plain.span_of(match)[0] for match in found), default=None)

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(term.pattern, re.IGNORECASE) for term in self.terms]

    def _terms_in(self, text: str, unfinished: bool) -> Iterator[QueryTerm]:
        text = folded(unicodedata.normalize("NFC", text)).translate(
            _FROM_FULL_WIDTH | _PLAIN_QUOTES
        )
        pieces = [piece for piece in _PIECE.finditer(text) if _CORE.search(piece[0][:LONGEST_TERM])]
        telling = [piece for piece in pieces if not _is_filler(piece)]
        for piece in telling or pieces:
            written = piece[0][:LONGEST_TERM]
            if piece["word"]:
                is_open = unfinished and piece.end() == len(text) and text[-1].isalnum()
                yield self._word(_bare(written), is_open)
            elif piece["clustered"]:
                yield from map(_as_written, self._words_in_clusters(letters.clusters_in(written)))
            else:
                words = self._words_in_han(written) if piece["han"] and telling else [written]
                yield from map(_as_written, filter(_CORE.search, words))

    def _word(self, word: str, is_open: bool) -> QueryTerm:
        """Make a word's term: as written if anything has it, or else the first guess found."""
        humps = _HUMP.sub(" ", word)
        spellings = list(dict.fromkeys([word, humps, *FORMS.get(word.lower(), ())]))
        plain = _term(word, spellings)
        is_known = bool(self._known([plain.expression]))
        may_go_on = is_open or (not is_known and len(word) >= SHORTEST_STEM)
        beginnings = []
        if may_go_on and len(word) >= SHORTEST_BEGINNING:
            is_common = self._known([plain.expression], COMMON)
            beginnings = [word] if not is_common and self._known([f"{phrase(word)}*"]) else []
        is_known = is_known or bool(beginnings)
        if not is_known and word.isascii() and word.isalpha():
            guesses = self._spelt(_near_misses(word.lower()))
            guesses = guesses or self._spelt(_shortened(word) if is_open else [])[:1]
            spellings += guesses
            is_known = bool(guesses)
        is_part = word.isalnum() and (
            humps != word or (not is_known and len(word) >= SHORTEST_PART)
        )
        if is_part:
            part = indexed_stem(word)
            around = chain.from_iterable(lookup.stems_around(part) for lookup in self._lookups)
            beginnings += sorted(set(around), key=lambda found: (len(found), found))[:MOST_FORMS]
        return _term(word, spellings, beginnings, is_part=is_part)

    def _words_in_han(self, run: str) -> Iterator[str]:
        """Split Chinese into words, mostly of two characters, by what the index has."""
        for stretch in [run] if self._spelt([run]) else HAN_FILLERS.split(run):
            pairs = [stretch[at : at + 2] for at in range(len(stretch) - 1)]
            known = self._spelt(pairs)
            yield from known
            covered = {at + n for at, pair in enumerate(pairs) if pair in known for n in (0, 1)}
            rest = "".join(" " if at in covered else letter for at, letter in enumerate(stretch))
            yield from re.findall(r"\S\S", rest) if pairs else [stretch]

    def _words_in_clusters(self, clusters: list[str]) -> list[str]:
        """Split a run into the longest indexed stretches, if those make up half of it."""
        start, known, whole = 0, list[str](), "".join(clusters)
        while start < len(clusters):
            end = start + SHORTEST_STRETCH - 1
            while end < len(clusters) and self._spelt(["".join(clusters[start : end + 1])]):
                end += 1
            is_known = end - start >= SHORTEST_STRETCH
            known += ["".join(clusters[start:end])] if is_known else []
            start = end if is_known else start + 1
        return known if sum(map(len, known)) * 2 >= len(whole) else [whole]

    def _spelt(self, words: Iterable[str]) -> list[str]:
        """Keep the words that the index has."""
        phrases = {phrase(word): word for word in words}
        known = self._known(list(phrases))
        return [word for expression, word in phrases.items() if expression in known][:MOST_FORMS]

    def _known(self, expressions: list[str], times: int = 1) -> set[str]:
        return {found for lookup in self._lookups for found in lookup.known(expressions, times)}


def _bare(written: str) -> str:
    core = _CORE.search(written)
    return _CLITIC.sub("", core[0]) if core else ""


def _is_filler(piece: re.Match[str]) -> bool:
    if piece["han"]:
        return not HAN_FILLERS.sub("", piece[0])
    return bool(piece["hiragana"] or (piece["word"] and _bare(piece[0]).lower() in ENGLISH_FILLERS))


def _near_misses(word: str) -> Iterator[str]:
    """Yield typing slips: two letters swapped, or one dropped, added or changed."""
    if SHORTEST_TYPO <= len(word) <= LONGEST_TYPO:
        yield word[1] + word[0] + word[2:]
        for head, tail in ((word[:at], word[at:]) for at in range(1, len(word))):
            yield head + tail[1:2] + tail[0] + tail[2:]
            yield head + tail[1:]
            for letter in ascii_lowercase:
                yield head + letter + tail
                yield head + letter + tail[1:]


def _shortened(word: str) -> Iterator[str]:
    # The index holds stems, and the unfinished "migratio" is no beginning of "migrat".
    most = min(LONGEST_SUFFIX, len(word) - SHORTEST_STEM)
    return (word[:-cut] for cut in range(1, most + 1))


def _as_written(text: str) -> QueryTerm:
    # Half-width katakana also finds the usual kind.
    return _term(text, [text, *filter(_CORE.search, [unicodedata.normalize("NFKC", text)])])


def _term(
    text: str, spellings: Sequence[str], beginnings: Sequence[str] = (), *, is_part: bool = False
) -> QueryTerm:
    # A beginning also matches the word itself, which would then count twice.
    whole = [phrase(form).lower() for form in spellings if form not in beginnings]
    expression = " OR ".join(dict.fromkeys([*whole, *(f"{phrase(b)}*" for b in beginnings)]))
    patterns = (_pattern(spelling.lower(), is_part) for spelling in spellings)
    return QueryTerm(text, f"({expression})", "|".join(dict.fromkeys(patterns)))


def _pattern(spelling: str, is_part: bool) -> str:
    if _IN_CLUSTERS.search(spelling):  # where a mark after the last letter makes another word
        marks = letters.clustered_marks()
        clusters = map(re.escape, letters.clusters_in(spelling))
        return rf"[^\w{marks}]{{0,3}}".join(clusters) + f"(?![{marks}])"
    *words, last = re.findall(r"[^\W_]+(?:\+\+|#)?", spelling)
    start = "(?<![a-z0-9])" if (words or [last])[0][0].isascii() and not is_part else ""
    if last.isascii() and last.isalpha() and len(last) > 2:
        shared = stem(last)  # by all of its forms: "quer" for query and queries
        ending = "(?-i:[a-z]*)" if is_part else "[a-z]*"
        last = (shared.removesuffix("y") if len(shared) > 3 else shared) + ending
    else:
        last = re.escape(last)
    return start + r"[\W_]{0,3}".join([*map(re.escape, words), last])
