"""What a person says again and again, found clause by clause before the grammar has a say."""

from collections import defaultdict
from collections.abc import Sequence

from soul.model.rules.detection.clauses import clause_spans
from soul.model.rules.detection.habits import habit_odds
from soul.model.rules.detection.sentences import typed_sentences
from soul.model.rules.likeness.overlap import ALIKE, Terms, lookup_keys, overlap, terms_of

LONGEST_MESSAGE = 1500
_WORTH_TELLING = -1.5
_MOST_COMPARED = 8


def recurring_clauses(messages: Sequence[tuple[str, str]]) -> list[list[tuple[int, str]]]:
    """Groups of alike clauses that were said in two sessions or more, best first.

    A message is a session and a text. A group holds indexes of messages, with their exact words.
    """
    groups: list[tuple[Terms, float, dict[int, str]]] = []
    by_key: dict[int, list[int]] = defaultdict(list)
    for index, (_, text) in enumerate(messages):
        for sentence in typed_sentences(text) if len(text) <= LONGEST_MESSAGE else ():
            for start, end in clause_spans(sentence.text):
                clause = sentence.text[start:end]
                if clause not in text or (odds := habit_odds(clause)) < _WORTH_TELLING:
                    continue
                terms = terms_of(clause)
                keys = lookup_keys(terms)
                near = (groups[n] for key in keys for n in by_key[key][-_MOST_COMPARED:])
                if group := next((g for g in near if overlap(g[0], terms) >= ALIKE), None):
                    group[2].setdefault(index, clause)
                    continue
                for key in keys:
                    by_key[key].append(len(groups))
                groups.append((terms, odds, {index: clause}))
    ranked = [
        (odds + min(sessions, 5) / 2, list(said.items()))
        for _, odds, said in groups
        if (sessions := len({messages[index][0] for index in said})) > 1
    ]
    return [said for _, said in sorted(ranked, key=lambda item: -item[0])]
