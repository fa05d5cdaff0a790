"""The rules in the person's global instruction files, and which of them are news."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from soul.model.base.text import one_line
from soul.model.memory.markdown.carrying import Passage, with_passages
from soul.model.memory.markdown.outline import Outline
from soul.model.rules.likeness.compare import Gist
from soul.model.rules.likeness.index import LineIndex


class OwnRules(Struct, frozen=True):
    """Those of one agent."""

    agent: str
    passages: tuple[Passage, ...]

    @property
    def count(self) -> int:
        return sum(passage.rules for passage in self.passages)

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys(p.heading for p in self.passages if p.heading))


def unsaid(passages: Iterable[Passage], text: str) -> tuple[Passage, ...]:
    """One with nested items or code is said only by the same words, or those would be lost."""
    outline, words = Outline(text), f" {one_line(text)} "
    blocks = outline.items + outline.paragraphs
    said = LineIndex((block for block in blocks if block.text), Gist.of)

    def is_said(passage: Passage) -> bool:
        if passage.statement:
            return said.saying(Gist.of(passage.statement)) is not None
        return f" {one_line(passage.markdown)} " in words

    return tuple(passage for passage in passages if not is_said(passage))


def each_once(sources: Sequence[OwnRules], text: str = "") -> list[OwnRules]:
    """Without what `text` or an earlier agent says. A file's own repetitions are meant."""
    kept = []
    for source in sources:
        kept.append(OwnRules(source.agent, unsaid(source.passages, text)))
        text = with_passages(text, kept[-1].passages)
    return kept


def with_own_rules(text: str, sources: Sequence[OwnRules]) -> str:
    return with_passages(text, (p for kept in each_once(sources, text) for p in kept.passages))
