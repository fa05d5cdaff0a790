"""Whether two clauses say much the same. It is looser than `compare`, as people retype loosely."""

import re
from collections.abc import Set
from itertools import combinations
from zlib import crc32

from soul.model.rules.likeness.compare import choices_among
from soul.model.rules.likeness.terms import parse

Terms = frozenset[str]

_ALIKE = 0.66
_KEY_TERMS, _PAIRED_TERMS = 4, 3
_BANNED = "!"
# Many people say this, and hardly twice in the same words.
_ASK_IN_DOUBT = re.compile(
    r"""(?=.*(?:unclear|not\ (?:sure|clear)|unsure|uncertain|ambigu|in\ doubt|any\ questions
        |不(?:清楚|明[确確白]|[确確]定|懂)|疑[问問]|[无無]法[决決判]|不明|曖昧|わからな|分からな))
    .*(?:\bask\b|check\ with\ me|[问問]我|[我向].?(?:[确確][认認]|[询詢提][问問])|質問して|聞いて)""",
    re.VERBOSE | re.IGNORECASE,
)


def terms_of(clause: str) -> Terms:
    """Its stemmed words. Those under a ban are marked, so that opposites share nothing."""
    if _ASK_IN_DOUBT.match(clause):
        return frozenset(["(ask)", "(in doubt)"])
    return frozenset(
        _BANNED * (role == "ban") + word for terms in parse(clause).clauses for word, role in terms
    )


def are_alike(a: Terms, b: Terms) -> bool:
    shared = a & b
    if not shared or _choose_apart(a - b, b - a):
        return False
    # A ban is often cut short when it has to be repeated.
    is_shortened_ban = shared in (a, b) and all(term.startswith(_BANNED) for term in shared)
    return 2 * len(shared) / (len(a) + len(b)) >= (0.5 if is_shortened_ban else _ALIKE)


def lookup_keys(terms: Terms) -> list[int]:
    """Alike clauses nearly always share one. Pairs still tell where a term alone is common."""
    longest = sorted(terms, key=lambda term: (-len(term), _hashed(term)))[:_KEY_TERMS]
    pairs = map(" ".join, combinations(sorted(longest[:_PAIRED_TERMS]), 2))
    return list(map(_hashed, [*pairs, *longest]))


def _choose_apart(a: Set[str], b: Set[str]) -> bool:
    """Whether the words in which two clauses differ are rivals, numbers, or each other's ban."""
    plain_a, plain_b = ({term.removeprefix(_BANNED) for term in terms} for terms in (a, b))
    return bool(plain_a & plain_b or choices_among(plain_a) & choices_among(plain_b))


def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))
