"""Picks out the words of a prompt that may be a rule, with all that they need to make sense."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Self

from soul.model.rules.detection.clauses import clause_spans
from soul.model.rules.detection.grammar import Cue
from soul.model.rules.detection.prefilter import may_hold_a_rule
from soul.model.rules.detection.reading import Reading, read
from soul.model.rules.detection.sentences import (
    LONGEST_SENTENCE,
    Sentence,
    afterthought,
    leans_on,
    quotations,
    typed_sentences,
)

LONGEST_LIST = 30
COLONS = (":", "：")
# In log-odds. Under a less convincing lead-in, each item speaks for itself.
_GOVERNS_ITS_LIST = -0.7


@dataclass(frozen=True, slots=True)
class Claim:
    words: str
    quote: str
    reading: Reading
    announcement: Reading | None = None
    """The words that called it a rule, such as "remember these:"."""
    setting: Reading | None = None
    """Other words that may say where it holds, such as "in this repo:"."""

    @classmethod
    def of(cls, words: str) -> Self:
        return cls(words, words, read(words))

    @property
    def cue(self) -> Cue | None:
        frame = (self.announcement or self.reading).frame
        return frame.cue if frame else "remember" if self.announcement else None

    @property
    def has_keyword(self) -> bool:
        return self.reading.has_keyword or bool(self.announcement and self.announcement.has_keyword)


def claims_in(prompt: str) -> Iterator[Claim]:
    sentences = list(typed_sentences(prompt))
    is_cued = [len(sentences) == 1 or may_hold_a_rule(sentence.text) for sentence in sentences]
    index = 0
    while index < len(sentences):
        items = _introduced(sentences, index)
        if items and (claims := _from_list(sentences[index].text, items)) is not None:
            yield from claims
            index += 1 + len(items)
        elif any(is_cued[index : index + 2]) and _is_leant_on(sentences, index):
            yield _from_pair(sentences[index].text, sentences[index + 1].text)
            index += 2
        else:
            if is_cued[index]:
                yield from _from_sentence(sentences, index)
            index += 1


def _introduced(sentences: list[Sentence], index: int) -> list[Sentence]:
    """The list that follows a sentence. After a colon, bare lines count as a list too."""
    lead_in = sentences[index]
    if lead_in.listed or index + 1 == len(sentences):
        return []
    after = sentences[index + 1 : index + 1 + LONGEST_LIST]
    if after[0].listed:
        return list(takewhile(lambda sentence: sentence.listed, after))
    if lead_in.text.endswith(COLONS):
        return list(takewhile(lambda sentence: sentence.paragraph == lead_in.paragraph, after))
    return []


def _from_list(lead_in: str, sentences: list[Sentence]) -> list[Claim] | None:
    """None if the lead-in has no bearing on the list."""
    reading = read(lead_in)
    lines = groupby(sentences, key=lambda sentence: (sentence.paragraph, sentence.line))
    items = [_joined([sentence.text for sentence in line]) for _, line in lines]
    if reading.heads_rules:
        return [Claim(item, item, read(item), reading) for item in items]
    if lead_in.endswith(COLONS) or reading.points_ahead:
        opening = lead_in if lead_in.endswith(COLONS) else lead_in.rstrip(".。") + ":"
        start = read(_joined([opening, items[0]]))
        best = max(reading, start, key=Reading.odds)
        if reading.speaks_of_rules and best.odds() >= _GOVERNS_ITS_LIST:
            return [Claim(text, text, best, setting=read(text)) for text in _under(opening, items)]
    if reading.names_the_project and not reading.speaks_of_rules:
        return [Claim(item, item, read(item), setting=reading) for item in items]
    return None


def _under(opening: str, items: list[str]) -> list[str]:
    """A lead-in and its steps as one line or, if that is too long, the lead-in with each step."""
    steps = [item.rstrip(".;,。；，") for item in items]
    whole = _joined([opening, ("；" if opening.endswith("：") else "; ").join(steps)])
    return [whole] if len(whole) <= LONGEST_SENTENCE else [_joined([opening, s]) for s in steps]


def _is_leant_on(sentences: list[Sentence], index: int) -> bool:
    return index + 1 < len(sentences) and leans_on(sentences[index + 1], sentences[index])


def _from_pair(first: str, second: str) -> Claim:
    text, whole = _joined([first, second]), read(f"{first}, {second}")
    return Claim(text, text, max(whole, read(first), read(second), key=Reading.odds), setting=whole)


def _from_sentence(sentences: list[Sentence], index: int) -> Iterator[Claim]:
    text = sentences[index].text
    claim = Claim.of(text)
    reading = claim.reading
    if not reading.frame:
        yield claim
    elif reading.only_points and (cited := quotations(text)):
        yield from (Claim(words, text, read(words), reading) for words in cited)
    elif reading.only_points and (meant := _pointed_at(sentences, index, reading)):
        yield Claim(meant, meant, read(meant), reading)
    else:
        yield _without_the_task(claim)


def _without_the_task(claim: Claim) -> Claim:
    """Of "fix it, and from now on ...", the end; of "..., remember that", the beginning."""
    if not (split := afterthought(claim.words)):
        return _without_leading_tasks(claim)
    start, end = map(read, split)
    if end.only_points:
        return claim if end.forbids else Claim(split[0], claim.quote, start, end)
    is_task = not (start.frame or start.has_keyword or start.sets_a_condition)
    return Claim(split[1], claim.quote, end) if is_task else claim


def _without_leading_tasks(claim: Claim) -> Claim:
    """Of "rename the page, and don't add comments", the end, if it makes sense alone."""
    words, rest = claim.words, claim
    spans = clause_spans(words)
    for (start, end), (following, _) in pairwise(spans):
        reading = read(words[start:end])
        # Of two clauses, the first is often the reason for the second.
        is_idle = len(spans) > 2 and (reading.acts or end - start == 1)
        if reading.bears_on_a_rule or not (reading.is_a_task or is_idle):
            break
        rest = Claim.of(words[following:])
    return (
        rest
        if rest.reading.frame == claim.reading.frame and not rest.reading.refers_back
        else claim
    )


def _pointed_at(sentences: list[Sentence], index: int, announcement: Reading) -> str | None:
    """The sentence that an announcement introduces, or else the sentence before it."""
    if announcement.forbids:
        return None  # what came before "never do that again" is a complaint, not a rule
    if index == 0 or sentences[index].text.endswith(COLONS):
        return next((s.text for s in sentences[index + 1 : index + 2] if not s.listed), None)
    return sentences[index - 1].text


def _joined(texts: list[str]) -> str:
    return "".join(text if text[-1:] in "。！？：" else f"{text} " for text in texts).rstrip()
