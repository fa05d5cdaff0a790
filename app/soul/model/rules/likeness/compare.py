"""Whether two rules are the same, or at odds. In doubt the answer is no.

A false merge hides a rule and a false conflict offers to delete one, while a miss only leaves one
more card to read.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from itertools import combinations
from typing import Self

from soul.model.base.words import stem
from soul.model.rules.likeness import words as word_lists
from soul.model.rules.likeness.terms import CONSENT, ONLY, Opening, Parsed, Term, parse
from soul.model.rules.likeness.words import RIVALS

# Raise it when the code changes `lookup_terms`. Changes to the word lists are noticed without it.
LIKENESS_VERSION = 1
LONGEST_TEXT = 2000
# From this many terms on, one further word is a detail and not another rule.
ROOM_FOR_A_DETAIL = 5
LONGEST_RUN = 4
# "Python 3.11" beside "Python 3.12" is a list. With this many words, a number is a limit.
WORDS_OF_A_LIMIT = 3

_FAMILY = {stem(word): name for name, rivals in RIVALS.items() for word in rivals.choices.split()}
_MATTER = {name: {stem(word) for word in rivals.matter.split()} for name, rivals in RIVALS.items()}


@dataclass(frozen=True)
class Gist:
    """What a rule asks for, without its wording."""

    key: str
    """Equal for rules that differ only trivially."""
    lookup_terms: tuple[str, ...]
    """Rules that are the same, or at odds, nearly always share one of these."""
    terms: frozenset[Term]
    core: frozenset[Term]
    """The terms without those that go without saying, such as "not npm" after "use pnpm"."""
    numbers: tuple[str, ...]
    deeds: frozenset[str]
    invoked: frozenset[str]
    """The rival tools that it gives a command for."""
    clauses: tuple[tuple[Term, ...], ...]
    programs: frozenset[str]
    """The words that begin a command, wanted or banned."""
    openings: tuple[Opening, ...]
    label: frozenset[str]

    @classmethod
    def of(cls, text: str) -> Self:
        parsed = parse(text[:LONGEST_TEXT])
        is_covered = parsed.clauses and len(text) <= LONGEST_TEXT
        return cls._from(parsed, key="" if is_covered else " ".join(text.casefold().split()))

    @classmethod
    def _from(cls, parsed: Parsed, key: str = "") -> Self:
        clauses, deeds, programs, openings, label = parsed
        ordered = [term for clause in clauses for term in clause]
        terms = frozenset(ordered)
        core = _core(ordered)
        invoked = frozenset(p for p in programs if p in _FAMILY and Term(p, "want") in terms)
        key = key or " ".join([f"{role}:{word}" for word, role in ordered] + sorted(deeds))
        return cls(
            key=key,
            lookup_terms=_lookup_terms(core, clauses, invoked) or (key,),
            terms=terms,
            core=core,
            numbers=tuple(term.word for term in ordered if _is_number(term.word)),
            deeds=deeds,
            invoked=invoked,
            clauses=tuple(map(tuple, clauses)),
            programs=programs,
            openings=openings,
            label=label,
        )

    @property
    def is_steered(self) -> bool:
        return any(opening.is_steered for opening in self.openings)

    @property
    def bans(self) -> bool:
        return any(term.role == "ban" for term in self.terms)

    @cached_property
    def parts(self) -> tuple[Self, ...]:
        """Each instruction as a rule of its own, if there are several clauses.

        What follows a label or goes on about a choice, as in "JSR and npm", is not one.
        """
        groups: list[tuple[list[Term], Opening]] = []
        for clause, opening in zip(self.clauses, self.openings, strict=True):
            terms, is_first = frozenset(clause), opening.after in ("end", "semicolon")
            if groups and (opening.after == "colon" or _goes_on(groups[-1][0], terms, opening)):
                groups[-1][0].extend(clause)
            elif is_first or opening.is_steered:
                groups.append((list(clause), opening))
        return tuple(
            self._from(Parsed([terms], self.deeds, self.programs, (opening,), self.label))
            for terms, opening in (groups if len(self.clauses) > 1 else ())
        )

    @cached_property
    def passages(self) -> tuple[frozenset[Term], ...]:
        """The core of each run of clauses that stands as a rule by itself."""
        count = len(self.clauses)
        return tuple(
            _core([term for clause in self.clauses[start:end] for term in clause])
            for start in range(count if count > 1 else 0)
            for end in range(start + 1, min(start + LONGEST_RUN, count) + 1)
        )


@cache
def likeness_fingerprint() -> str:
    """A value that changes whenever stored look-up terms may be out of date."""
    lists = {name: value for name, value in vars(word_lists).items() if name.isupper()}
    described = json.dumps([LIKENESS_VERSION, lists], sort_keys=True, default=sorted)
    return sha256(described.encode()).hexdigest()[:16]


def same_rule(a: Gist, b: Gist) -> bool:
    if a.key == b.key:
        return True
    if a.numbers != b.numbers or _other_deed(a, b) or not _same_core(a.core, b.core):
        return False
    bans_a, bans_b = _banned_choices(a.terms), _banned_choices(b.terms)
    return bans_a <= bans_b or bans_b <= bans_a


def says(saved: Gist, rule: Gist) -> bool:
    """Whether a saved line, which may say more, already says the rule."""
    if same_rule(saved, rule):
        return True
    if _other_deed(saved, rule):
        return False
    if rule.core and rule.core <= saved.terms and rule.core == _banned_choices(rule.core):
        return not any(_scope(saved.core, _FAMILY[term.word]) for term in rule.core)
    return any(_same_core(passage, rule.core) for passage in saved.passages)


def contradicts(a: Gist, b: Gist) -> bool:
    """Whether they plainly oppose each other, be it only in one of a line's instructions."""
    if _at_odds(a, b):
        return True
    in_part = any(_at_odds(part, b) for part in a.parts) or any(_at_odds(a, p) for p in b.parts)
    return in_part and not says(a, b) and not says(b, a)


def choices_among(words: Iterable[str]) -> set[str]:
    """What the words make a choice about: a family of rivals, or a number."""
    return {_FAMILY.get(w, "number") for w in words if w in _FAMILY or _is_number(w)}


def _at_odds(a: Gist, b: Gist) -> bool:
    if not (_instructs(a) and _instructs(b)) or _other_deed(a, b):
        return False
    if a.label and b.label and a.label != b.label:
        return False
    if _reverses(a.core, b.core) or _reverses(b.core, a.core) or _other_number(a, b):
        return True
    if _rules_out(a, b) or _rules_out(b, a):
        return True
    if a.programs & b.programs & _FAMILY.keys():  # two commands of one tool, and not the same
        return False
    return any(
        _reach(a, family) == _reach(b, family) and _choose_apart(a, b, family)
        for family in _families(a.core) & _families(b.core)
    )


def _instructs(gist: Gist) -> bool:
    """Whether a line asks for something, which a tool's name alone in a list does not."""
    return bool(gist.core) and (gist.is_steered or not _only_names(gist.terms))


def _only_names(terms: frozenset[Term]) -> bool:
    return all(term.word in _FAMILY or term == ONLY for term in terms)


def _goes_on(before: list[Term], clause: frozenset[Term], opening: Opening) -> bool:
    """Whether a clause that names a choice belongs to the instruction before it."""
    if opening.after in ("end", "semicolon"):
        return _only_names(clause) and not opening.is_steered
    families = _families(clause)
    return bool(families & _families(frozenset(before)) if opening.is_steered else families)


def _reach(gist: Gist, family: str) -> frozenset[str]:
    """The words that narrow a choice down, those of its label included."""
    return _scope(gist.core, family) | (gist.label - _MATTER[family])


def _core(ordered: list[Term]) -> frozenset[Term]:
    chosen = [word for word, role in ordered if role == "want" and word in _FAMILY]
    if not chosen:
        return frozenset(ordered)
    families = {_FAMILY[word] for word in chosen}
    if len(families) < len(set(chosen)):
        # "Tabs for Go, spaces for Python": which goes with which is a matter of order.
        return frozenset([*ordered, Term(" ".join(term.word for term in ordered), "want")])
    core = {t for t in ordered if not (t.role == "ban" and _FAMILY.get(t.word) in families)}
    return frozenset(core - {ONLY})


def _same_core(a: frozenset[Term], b: frozenset[Term]) -> bool:
    if not a or not b:
        return False
    differing = a ^ b
    if not differing:
        return True
    if not (a <= b or b <= a):
        return False
    if any(_is_number(word) or word in _FAMILY or word[0] == "(" for word, _ in differing):
        return False
    common = a & b
    if any(
        not _scope(common, family) and not _scope(differing, family) and _plain(differing, family)
        for family in _families(common)
    ):
        return True
    roles = {term.role for term in common}
    return (
        len(differing) == 1
        and len(common) >= ROOM_FOR_A_DETAIL
        and all(term.role in roles for term in differing)
    )


def _plain(terms: frozenset[Term], family: str) -> bool:
    """Whether the words only name the choice, unlike "test" in "use bun for tests"."""
    return all(word in _MATTER[family] for word, _ in terms)


def _reverses(a: frozenset[Term], b: frozenset[Term]) -> bool:
    """Whether `b` wants just what `a` bans, on the same occasions."""
    wanted = {term.word for term in a if term.role == "want"}
    banned = {term.word for term in a if term.role == "ban"}
    if not banned:
        return False
    occasions = {term for term in a if term.role not in ("want", "ban")} - {CONSENT}
    turned = {Term(word, "want") for word in banned} | occasions
    if b - {CONSENT} == turned | {Term(word, "want") for word in wanted}:
        return not wanted & banned
    return b - {CONSENT} == turned | {Term(word, "ban") for word in wanted}


def _rules_out(a: Gist, b: Gist) -> bool:
    """Whether `a` chooses a tool for every occasion, and `b` gives a command for another.

    Two commands are no quarrel: a project may well install with one tool and test with another.
    """
    return any(
        not _reach(a, family)
        and not any(_FAMILY.get(program) == family for program in a.programs)
        and _choose_apart(a, b, family)
        for family in map(_FAMILY.__getitem__, b.invoked)
    )


def _other_deed(a: Gist, b: Gist) -> bool:
    """Whether they do different things: running tests is not writing them."""
    return bool(a.deeds and b.deeds and a.deeds.isdisjoint(b.deeds)) and not _families(a.core)


def _other_number(a: Gist, b: Gist) -> bool:
    def words(gist: Gist) -> set[Term]:
        return {term for term in gist.core if not _is_number(term.word)}

    if len(a.numbers) != 1 or len(b.numbers) != 1 or a.numbers == b.numbers:
        return False
    if len(words(a)) < (1 if a.is_steered or b.is_steered else WORDS_OF_A_LIMIT):
        return False
    return words(a) == words(b) and all(t.role != "ban" for t in a.core)


def _choose_apart(a: Gist, b: Gist, family: str) -> bool:
    def choices(gist: Gist, role: str) -> set[str]:
        return {t.word for t in gist.terms if t.role == role and _FAMILY.get(t.word) == family}

    wants_a, wants_b = choices(a, "want"), choices(b, "want")
    if len(wants_a) > 1 or len(wants_b) > 1:  # a line that names several has chosen none
        return False
    if wants_a & choices(b, "ban") or wants_b & choices(a, "ban"):
        return a.numbers == b.numbers or wants_a != wants_b
    if wants_a == wants_b and family == "indentation":
        return bool(wants_a and a.numbers and b.numbers) and a.numbers != b.numbers
    return bool(wants_a and wants_b) and not wants_a & wants_b


def _scope(terms: frozenset[Term], family: str) -> frozenset[str]:
    """The words that narrow a choice down, such as "Makefiles" in "use tabs in Makefiles"."""
    return frozenset(
        word
        for word, _ in terms
        if _FAMILY.get(word) != family and word not in _MATTER[family] and not _is_number(word)
    )


def _lookup_terms(
    core: frozenset[Term], clauses: list[list[Term]], invoked: frozenset[str]
) -> tuple[str, ...]:
    """Pairs among the three longest words, which survive one added word, and each choice made."""
    words = {word for word, _ in core if word[0] != "(" and not _is_number(word)}
    longest = sorted(sorted(sorted(words), key=len)[-3:])
    pairs = [" ".join(pair) for pair in combinations(longest, 2)] or longest
    choices = {f"{_FAMILY[tool]}:" for tool in invoked}
    for name in _families(core):
        for terms in (core, *map(frozenset, clauses)):
            if name in _families(terms):
                choices.add(" ".join([f"{name}:", *sorted(_scope(terms, name))]))
    return (*pairs, *sorted(choices))


def _families(terms: frozenset[Term]) -> set[str]:
    return {_FAMILY[word] for word, _ in terms if word in _FAMILY}


def _banned_choices(terms: frozenset[Term]) -> frozenset[Term]:
    return frozenset(term for term in terms if term.role == "ban" and term.word in _FAMILY)


def _is_number(word: str) -> bool:
    return word[0].isdigit()
