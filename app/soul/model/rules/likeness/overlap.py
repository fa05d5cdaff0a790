"""Whether two clauses say much the same. It is looser than `compare`, as people retype loosely."""

from itertools import combinations
from zlib import crc32

from soul.model.rules.likeness.terms import parse

ALIKE = 0.66
_KEY_TERMS = 4
_BANNED = "!"

Terms = frozenset[str]


def terms_of(clause: str) -> Terms:
    """Its stemmed words. Those under a ban are marked, so that opposites share nothing."""
    return frozenset(
        _BANNED * (role == "ban") + word for terms in parse(clause).clauses for word, role in terms
    )


def overlap(a: frozenset[object], b: frozenset[object]) -> float:
    """From 0 to 1."""
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def lookup_keys(terms: Terms) -> list[int]:
    """Alike clauses nearly always share one: each stands for two of the longest terms."""
    longest = sorted(sorted(terms, key=lambda term: (-len(term), _hashed(term)))[:_KEY_TERMS])
    pairs = [" ".join(pair) for pair in combinations(longest, 2)]
    return list(map(_hashed, pairs or longest))


def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))
