"""What a person says again and again, found clause by clause before the grammar has a say."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from soul.model.rules.detection.claims import clause_spans
from soul.model.rules.detection.habits import habit_odds, is_routine
from soul.model.rules.detection.remarks import LONGEST_CLAUSE, Remark, remarks_in
from soul.model.rules.likeness.overlap import are_alike, lookup_keys, terms_of

MOST_COMPARED = 8  # for each look-up key, the latest

# In log-odds.
_WORTH_TELLING = -1.5
_BESIDE_ANOTHER_TASK = 0.5
_A_THIRD_SESSION = 0.5
_DOUBT_OF_A_COPY = 1.0

_CLAUSES_OF_A_PASTE = 6
_RETRY_SECONDS = 3600


class Saying(NamedTuple):
    remark: Remark
    session: str
    said_at: float


def echoes_of(saying: Saying, others: Sequence[Saying]) -> list[Saying]:
    """Find the sayings of other sessions that make this one a rule, best first."""
    alike = [
        other
        for other in others
        if other.session != saying.session
        and are_alike(saying.remark.terms, other.remark.terms)
        and not _is_pasted_again(saying.remark, other.remark)
    ]
    bonus = _A_THIRD_SESSION * (len({other.session for other in alike}) > 1)
    weighed = [(odds, other) for other in alike if (odds := _odds(saying, other) + bonus) >= 0]
    return [other for _, other in sorted(weighed, key=lambda pair: -pair[0])]


def repeated_words(remark: Remark, echo: Remark) -> str:
    """The remark's clause, with those next to it that were repeated along with it."""
    sentence = remark.sentence
    spans = clause_spans(sentence)
    clauses = [sentence[start:end] for start, end in spans]
    theirs = [terms_of(echo.sentence[start:end]) for start, end in clause_spans(echo.sentence)]

    def belongs(index: int) -> bool:
        if not 0 <= index < len(clauses) or habit_odds(clauses[index]) < _WORTH_TELLING:
            return False
        terms = terms_of(clauses[index])
        return not is_routine(clauses[index]) and any(are_alike(terms, other) for other in theirs)

    if remark.clause not in clauses:  # an older detector cut it
        return remark.clause
    first = last = clauses.index(remark.clause)
    while belongs(last + 1):
        last += 1
    while belongs(first - 1):
        first -= 1
    words = sentence[spans[first].start : spans[last].end]
    return words if len(words) <= LONGEST_CLAUSE else remark.clause


def recurring_clauses(messages: Sequence[tuple[str, str]]) -> list[list[tuple[int, str]]]:
    """Groups of alike clauses that were said in two sessions or more, best first.

    A message is a session and a text. A group holds indexes of messages, with their exact words.
    It is meant for a model to judge, so it keeps more than the inbox would.
    """
    groups: list[tuple[Remark, dict[int, Remark]]] = []
    by_key: dict[int, list[int]] = defaultdict(list)
    for index, (_, text) in enumerate(messages):
        for remark in remarks_in(text, least_odds=_WORTH_TELLING):
            if remark.clause not in text:  # it was wrapped
                continue
            keys = lookup_keys(remark.terms)
            near = (groups[number] for key in keys for number in by_key[key][-MOST_COMPARED:])
            if group := next((g for g in near if are_alike(g[0].terms, remark.terms)), None):
                if not _is_pasted_again(group[0], remark):
                    group[1].setdefault(index, remark)
                continue
            for key in keys:
                by_key[key].append(len(groups))
            groups.append((remark, {index: remark}))
    ranked = [
        (first.odds + min(sessions, 4) * _A_THIRD_SESSION, said)
        for first, said in groups
        if (sessions := len({messages[index][0] for index in said})) > 1
    ]
    return [
        [(index, remark.clause) for index, remark in said.items()]
        for _, said in sorted(ranked, key=lambda pair: -pair[0])
    ]


def _is_pasted_again(a: Remark, b: Remark) -> bool:
    return len(a.company & b.company) >= _CLAUSES_OF_A_PASTE


def _odds(one: Saying, other: Saying) -> float:
    """Log-odds that a repeat is a habit, and not a failed task that was sent again."""
    a, b = one.remark, other.remark
    odds = (a.odds + b.odds) / 2
    if a.company <= b.company or b.company <= a.company:
        is_retry = abs(one.said_at - other.said_at) < _RETRY_SECONDS
        return odds - _DOUBT_OF_A_COPY * (is_retry + (len(a.company & b.company) > 2))
    return odds + _BESIDE_ANOTHER_TASK * (min(len(a.company), len(b.company)) > 1)
