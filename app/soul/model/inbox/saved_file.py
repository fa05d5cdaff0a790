"""A memory file, indexed so that thousands of candidates can be compared with it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from soul.model.inbox.candidate import SavedLine
from soul.model.inbox.likeness import Gist, contradicts, says
from soul.model.memory.outline import Outline


class SavedFile:
    def __init__(self, path: Path, project: Path | None, text: str) -> None:
        self.path = path
        self.project = project
        self.outline = Outline(text)

    def holding(self, line: str) -> SavedLine | None:
        return SavedLine(line, self.path, self.project) if line in self._gists else None

    def saying(self, rule: Gist) -> SavedLine | None:
        return next(self._matching(rule, says), None)

    def contradicting(self, rule: Gist) -> SavedLine | None:
        return next(self._matching(rule, contradicts), None)

    def _matching(self, rule: Gist, test: Callable[[Gist, Gist], bool]) -> Iterator[SavedLine]:
        related = (line for word in _words(rule) for line in self._lines_by_word.get(word, ()))
        for line in dict.fromkeys(related):
            if test(self._gists[line], rule):
                yield SavedLine(line, self.path, self.project)

    @cached_property
    def _gists(self) -> dict[str, Gist]:
        blocks = self.outline.items + self.outline.paragraphs
        return {block.text: Gist.of(block.text) for block in blocks if block.text}

    @cached_property
    def _lines_by_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for line, gist in self._gists.items():
            for word in _words(gist):
                index[word].append(line)
        return index


def _words(gist: Gist) -> list[str]:
    """Look-up terms find equals and opposites; plain words find a longer line that says more."""
    return [*gist.lookup_terms, *sorted(term.word for term in gist.core)]
