"""What the memory files say now, and since when."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from soul.model.agents.registry import INSTRUCTION_FILES
from soul.model.base.messages import SoulError
from soul.model.inbox.candidate import Source
from soul.model.inbox.kinds import SavedLine
from soul.model.inbox.store.service import CandidateStore
from soul.model.memory.destinations import Destination, ProjectMemory, destinations_for
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.rules.likeness.compare import Gist, contradicts, says
from soul.model.storage.service import Storage


class Provenance(Struct, frozen=True):
    saved_at: float
    sources: tuple[Source, ...]  # empty for a line that was jotted down


class LineIndex:
    """Saved lines, indexed so that thousands of candidates can be compared with them."""

    def __init__(self, lines: Iterable[SavedLine], gist: Callable[[str], Gist]) -> None:
        self.by_text = {line.text: line for line in lines}
        self._gists = {text: gist(text) for text in self.by_text}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for text, meaning in self._gists.items():
            for word in index_words(meaning):
                self._by_word[word].append(text)

    @property
    def words(self) -> Iterable[str]:
        return self._by_word.keys()

    def saying(self, rule: Gist) -> SavedLine | None:
        return next(self._matching(rule, says), None)

    def contradicting(self, rule: Gist) -> SavedLine | None:
        return next(self._matching(rule, contradicts), None)

    def _matching(self, rule: Gist, test: Callable[[Gist, Gist], bool]) -> Iterator[SavedLine]:
        related = (text for word in index_words(rule) for text in self._by_word.get(word, ()))
        for text in dict.fromkeys(related):
            if test(self._gists[text], rule):
                yield self.by_text[text]


def index_words(gist: Gist) -> list[str]:
    """Look-up terms find equals and opposites; plain words find a longer line that says more."""
    return [*gist.lookup_terms, *sorted(term.word for term in gist.core)]


class SavedFile:
    """One content of a file. The same object stands for it until the file changes."""

    def __init__(
        self, path: Path, destination: Destination, text: str, gist: Callable[[str], Gist]
    ) -> None:
        self.text = text
        self.outline = Outline(text)
        blocks = self.outline.items + self.outline.paragraphs
        self.lines = [SavedLine(block.text, path, destination) for block in blocks if block.text]
        self._gist = gist

    @cached_property
    def index(self) -> LineIndex:
        return LineIndex(self.lines, self._gist)


class SavedMemory:
    def __init__(
        self, storage: Storage, memory: Memory, store: CandidateStore, gist: Callable[[str], Gist]
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._store = store
        self._gist = gist
        self._parsed: dict[tuple[Path, Destination], SavedFile] = {}

    def of(self, destination: Destination) -> SavedFile:
        return self._read(self._memory.file_of(destination), destination)

    def personal(self) -> list[SavedFile]:
        return [self.of(destination) for destination in destinations_for()]

    def in_project(self, project: Path) -> list[SavedFile]:
        """Its destinations, and the instruction files beside them that only some agents read."""
        own = {self._memory.file_of(d): d for d in destinations_for(project) if d.project}
        others = (project / name for name in INSTRUCTION_FILES if project / name not in own)
        files = own | dict.fromkeys(filter(os.path.isfile, others), ProjectMemory(project))
        return [self._read(path, destination) for path, destination in files.items()]

    def provenance(self, line: str) -> Provenance | None:
        """Known only for lines that were saved through Soul."""
        saving = self._store.saving_of(line)
        if saving is None:
            return None
        saved_at, candidate = saving
        stored = self._store.get(candidate)
        return Provenance(saved_at, stored.candidate.sources if stored else ())

    def was_saved_by(self, line: SavedLine, moment: float) -> bool:
        """Whether the line was certainly in its file at that moment."""
        if saving := self._store.saving_of(line.text):
            return saving[0] < moment
        with suppress(OSError):
            if line.file.stat().st_mtime < moment:
                return True
            earlier = (v for v in self._storage.versions.of(line.file) if v.saved_at < moment)
            if version := next(earlier, None):
                return line.text in " ".join(version.read().text.split())
        return False

    def _read(self, path: Path, destination: Destination) -> SavedFile:
        try:
            text = self._storage.files.read(path).text
        except SoulError:  # the editor says why; the inbox goes on without this file
            text = ""
        known = self._parsed.get((path, destination))
        if known is None or known.text != text:
            known = self._parsed[path, destination] = SavedFile(path, destination, text, self._gist)
        return known
