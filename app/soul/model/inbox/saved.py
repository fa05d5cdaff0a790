"""What the memory files say now, and since when."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from soul.model.agents.registry import INSTRUCTION_FILES
from soul.model.base.messages import SoulError
from soul.model.inbox.candidate import SavedLine, Source
from soul.model.inbox.store import CandidateStore
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.rules.likeness.compare import Gist, contradicts, says
from soul.model.storage.service import Storage


@dataclass(frozen=True)
class Provenance:
    saved_at: float
    sources: tuple[Source, ...]  # empty for a line that was jotted down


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


class SavedMemory:
    def __init__(self, storage: Storage, memory: Memory, store: CandidateStore) -> None:
        self._storage = storage
        self._memory = memory
        self._store = store
        self._parsed: dict[Path, tuple[str, SavedFile]] = {}

    def personal(self) -> list[SavedFile]:
        return [self.of(None), self._read(self._memory.rules_file, None)]

    def of(self, project: Path | None) -> SavedFile:
        """A project's memory, or About You for None."""
        return self._read(self._memory.file_of(project), project)

    def all_of(self, project: Path) -> list[SavedFile]:
        """Its memory file, and the instruction files beside it that only some agents read."""
        main = self.of(project)
        others = (project / name for name in INSTRUCTION_FILES if project / name != main.path)
        return [main, *(self._read(path, project) for path in others if os.path.isfile(path))]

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

    def _read(self, path: Path, project: Path | None) -> SavedFile:
        try:
            text = self._storage.files.read(path).text
        except SoulError:  # the editor says why; the inbox goes on without this file
            text = ""
        if path not in self._parsed or self._parsed[path][0] != text:
            self._parsed[path] = (text, SavedFile(path, project, text))
        return self._parsed[path][1]
