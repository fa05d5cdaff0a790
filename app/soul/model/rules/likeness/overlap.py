"""Whether two clauses say much the same. It is looser than `compare`, as people retype loosely."""

import re
from collections.abc import Set
from itertools import combinations
from zlib import crc32

from soul.model.base.words import lazy
from soul.model.rules.likeness.compare import choices_among
from soul.model.rules.likeness.terms import parse

WordSet = frozenset[str]

# Shares of their terms. Three terms in common are seldom chance.
_ALIKE, _ALIKE_IN_THREE_TERMS, _ALIKE_AS_BANS = 0.66, 0.6, 0.5
_KEY_TERMS, _PAIRED_TERMS = 4, 3
_LETTERS_KEPT = 5
_BANNED = "!"
# Many people say this, and hardly twice in the same words.
_ASK_IN_DOUBT = lazy(
    r"""(?=.*(?:unclear|not\ (?:sure|clear)|unsure|uncertain|ambigu|in\ doubt|any\ questions
        |不(?:清楚|明[确確白]|[确確]定|懂)|疑[问問]|[无無]法[决決判]|不明|曖昧|わからな|分からな))
    .*(?:\bask\b|check\ with\ me
        |[问問]我|[我向].?(?:[确確][认認]|[询詢提][问問])|質問して|聞いて)""",
    re.VERBOSE | re.IGNORECASE,
)


def terms_of(clause: str) -> WordSet:
    """Stem a clause's words. Those under a ban are marked, so opposites share nothing."""
    if _ASK_IN_DOUBT.match(clause):
        return frozenset(["(ask)", "(in doubt)"])
    return frozenset(
        _BANNED * (role == "ban") + _clipped(word)
        for terms in parse(clause).clauses
        for word, role in terms
    )


def are_alike(a: WordSet, b: WordSet) -> bool:
    shared = a & b
    if not shared:
        return False
    # A ban is often cut short when it has to be repeated.
    if shared in (a, b) and all(term.startswith(_BANNED) for term in shared):
        least = _ALIKE_AS_BANS
    else:
        least = _ALIKE if len(shared) < 3 else _ALIKE_IN_THREE_TERMS
    return 2 * len(shared) / (len(a) + len(b)) >= least and not _choose_apart(a - b, b - a)


def lookup_keys(terms: WordSet) -> list[int]:
    """Make the keys to look a clause up by. Alike clauses nearly always share one."""
    longest = sorted(terms, key=lambda term: (-len(term), _hashed(term)))[:_KEY_TERMS]
    pairs = map(" ".join, combinations(sorted(longest[:_PAIRED_TERMS]), 2))
    return list(map(_hashed, [*pairs, *longest]))


def _clipped(word: str) -> str:
    # Long words are mistyped, and inflected, mostly towards their ends.
    return word[:_LETTERS_KEPT] if word.isalpha() and not choices_among([word]) else word


def _choose_apart(a: Set[str], b: Set[str]) -> bool:
    """Whether the words in which two clauses differ are rivals, numbers, or each other's ban."""
    plain_a, plain_b = ({term.removeprefix(_BANNED) for term in terms} for terms in (a, b))
    return bool(plain_a & plain_b or choices_among(plain_a) & choices_among(plain_b))


def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))
