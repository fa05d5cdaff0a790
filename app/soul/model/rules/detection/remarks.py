"""Clauses that are no rule when said once, but may be one if they are said again."""

from collections.abc import Iterator
from zlib import crc32

from msgspec import Struct

from soul.model.rules.detection.claims import clause_spans
from soul.model.rules.detection.habits import habit_odds, is_routine
from soul.model.rules.detection.reading import is_brief, pushes_back, size_of
from soul.model.rules.detection.sentences import typed_sentences
from soul.model.rules.detection.wording import lacks_its_point
from soul.model.rules.likeness.overlap import WordSet, terms_of

LONGEST_CLAUSE = 160
# People write before and after what they paste.
_SENTENCES_AT_EACH_END = 2
_MOST_COMPANY = 24
_MOST_REMARKS = 8
_LEAST_ODDS = -1.0
_PUSHBACK = 0.4


class Remark(Struct, frozen=True, array_like=True):
    sentence: str
    start: int
    length: int
    terms: WordSet
    odds: float
    """Log-odds that it is a lasting rule, if it is said again in another session."""
    company: frozenset[int]
    """Checksums of its message's clauses, by which a resent message is known."""

    @property
    def clause(self) -> str:
        # Not a field, or each stored remark would hold its words twice.
        return self.sentence[self.start : self.start + self.length]


def remarks_in(
    prompt: str, *, after_interruption: bool = False, least_odds: float = _LEAST_ODDS
) -> list[Remark]:
    """Find the clauses worth keeping in case they are said again, the likeliest first."""
    sentences = [sentence.text for sentence in typed_sentences(prompt)]
    if is_brief(prompt):
        del sentences[_SENTENCES_AT_EACH_END:-_SENTENCES_AT_EACH_END]
    clauses = dict(_clauses(sentences))
    bonus = _PUSHBACK * (after_interruption or pushes_back(prompt))
    likely = [
        (clause, odds)
        for clause in clauses
        if size_of(clause) <= LONGEST_CLAUSE
        and (odds := habit_odds(clause) + bonus) >= least_odds
        and not (is_routine(clause) or lacks_its_point(clause))
    ]
    if not likely:
        return []
    company = frozenset(sorted(map(_checksum, clauses))[:_MOST_COMPANY])
    return [
        Remark(clauses[clause], clauses[clause].index(clause), len(clause), terms, odds, company)
        for clause, odds in sorted(likely, key=lambda pair: -pair[1])[:_MOST_REMARKS]
        if (terms := terms_of(clause))
    ]


def _clauses(sentences: list[str]) -> Iterator[tuple[str, str]]:
    for sentence in sentences:
        for start, end in clause_spans(sentence):
            yield sentence[start:end], sentence


def _checksum(clause: str) -> int:
    return crc32("".join(clause.lower().split()).encode(errors="replace"))
