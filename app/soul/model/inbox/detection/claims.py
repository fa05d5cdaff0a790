"""Picks out the words of a prompt that may be a rule, following "remember this" to its object."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from soul.model.inbox.detection.grammar import Cue
from soul.model.inbox.detection.prefilter import may_hold_a_rule
from soul.model.inbox.detection.reading import Reading, read
from soul.model.inbox.detection.sentences import Sentence, afterthought, quotations, typed_sentences

LONGEST_LIST = 30


@dataclass(frozen=True, slots=True)
class Claim:
    words: str
    quote: str
    reading: Reading
    announcement: Reading | None = None
    """The words that called it a rule, such as "remember these:"."""

    @property
    def cue(self) -> Cue | None:
        frame = (self.announcement or self.reading).frame
        return frame.cue if frame else None

    @property
    def has_keyword(self) -> bool:
        return any(reading.has_keyword for reading in self._readings)

    @property
    def about_the_project(self) -> bool:
        return any(reading.about_the_project for reading in self._readings)

    @property
    def _readings(self) -> tuple[Reading, ...]:
        return (self.reading, self.announcement) if self.announcement else (self.reading,)


def claims_in(prompt: str) -> Iterator[Claim]:
    sentences = list(typed_sentences(prompt))
    for index, (text, _) in enumerate(sentences):
        if len(sentences) > 1 and not may_hold_a_rule(text):
            continue
        reading = read(text)
        if not reading.frame:
            yield Claim(text, text, reading)
        elif reading.only_points and (cited := quotations(text)):
            yield from (Claim(words, text, read(words), reading) for words in cited)
        elif reading.only_points and (meant := _pointed_at(sentences, index, reading)):
            yield from (Claim(other, other, read(other), reading) for other in meant)
        elif (split := afterthought(text)) and not _says_anything(read(split[0])):
            yield Claim(split[1], text, read(split[1]))
        else:
            yield Claim(text, text, reading)


def _says_anything(reading: Reading) -> bool:
    return bool(reading.frame) or reading.has_keyword or reading.sets_a_condition


def _pointed_at(sentences: list[Sentence], index: int, announcement: Reading) -> list[str]:
    """The list or sentence that an announcement introduces, or else the sentence before it."""
    if announcement.forbids:
        return []  # what came before "never do that again" is a complaint, not a rule
    after = sentences[index + 1 : index + 1 + LONGEST_LIST]
    items = list(takewhile(lambda sentence: sentence.listed, after))
    if items and not sentences[index].listed:
        return [item.text for item in items]
    if index == 0 or sentences[index].text.endswith((":", "：")):
        return [sentence.text for sentence in after[:1]]
    return [sentences[index - 1].text]
