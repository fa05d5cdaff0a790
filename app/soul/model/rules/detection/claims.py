"""Picks out the words of a prompt that may be a rule, with all that they need to make sense."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple, Self

from soul.model.base.words import lazy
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

_JOINT = lazy(
    r"""(?=[`"*，；,;.、\ ])(?:  # spares all other characters the alternatives
    `[^`]{1,80}`|"[^"]{1,80}"|\*\*[^*]{1,80}\*\*|(  # these three are not cut
    [，；]|[,;](?!\S(?<=[!-~]))|\ [-–—]+\ |\.\.+|(?<=[てで])、
    |\ (?<=[\u3400-\u9fff]\ )(?=[\u3400-\u9fff])
    |\ (?=(?:and|but)\ (?:please\ )?(?:don['’]?t|do\ not|never|always|make\ sure|no\ need)\b)))""",
    re.VERBOSE | re.IGNORECASE,
)
_EDGES = " \t.。!！"
# A condition says nothing until the next clause has been heard.
_CONDITION = lazy(
    r"""(?:(?:and|but|also)\ )?(?:if|when|whenever|before|after|once|every\ time|each\ time)\b
    |(?:如果|若|假如|要是|遇到|碰到|如有|每次|当|當)|.{0,40}(?:的[话話]|的[时時]候|[时時前后後])$""",
    re.VERBOSE | re.IGNORECASE,
)
# These narrow the clause before them.
_PROVISO = lazy(r"(?:unless|until|except|not|instead|rather)\b|除非|而不是|而非", re.IGNORECASE)
LONGEST_LIST = 30
COLONS = (":", "：")
# In log-odds. Under a less convincing lead-in, each item speaks for itself.
_GOVERNS_ITS_LIST = -0.7


class Span(NamedTuple):
    start: int
    end: int


def clause_spans(sentence: str) -> list[Span]:
    """Where the clauses are. A condition or a proviso stays with what it governs."""
    spans: list[Span] = []
    is_open = False
    for start, end in _pieces(sentence):
        joins = spans and (is_open or _PROVISO.match(sentence, start, end))
        is_open = bool(_CONDITION.match(sentence, start, end))
        spans.append(Span(spans.pop().start if joins else start, end))
    return spans


def _pieces(sentence: str) -> Iterator[Span]:
    joints = [joint.span() for joint in _JOINT.finditer(sentence) if joint[1]]
    start = 0
    for end, following in [*joints, (len(sentence), 0)]:
        piece = sentence[start:end].lstrip(" \t")
        if length := len(piece.rstrip(_EDGES)):
            yield Span(end - len(piece), end - len(piece) + length)
        start = following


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
    """Read a list's claims under its lead-in. None if that has no bearing on them."""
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
    """Join a lead-in with all its steps or, if that is too long, with each step."""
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
    """Keep the end of "fix it, and from now on ...", or the start of "..., remember that"."""
    if not (split := afterthought(claim.words)):
        return _without_leading_tasks(claim)
    start, end = map(read, split)
    if end.only_points:
        return claim if end.forbids else Claim(split[0], claim.quote, start, end)
    is_task = not (start.frame or start.has_keyword or start.sets_a_condition)
    return Claim(split[1], claim.quote, end) if is_task else claim


def _without_leading_tasks(claim: Claim) -> Claim:
    """Keep the end of "rename the page, and don't add comments", if it stands alone."""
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
