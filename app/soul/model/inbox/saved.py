"""What the memory files say now, and since when."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from soul.model.base.messages import SoulError
from soul.model.base.paths import relative_name
from soul.model.inbox.candidate import Source
from soul.model.inbox.kinds import SavedLine
from soul.model.inbox.store.service import CandidateStore
from soul.model.memory.destinations import Destination, ProjectFile, ProjectMemory, destinations_for
from soul.model.memory.imports import imported_files
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.rules.likeness.compare import Gist
from soul.model.rules.likeness.index import LineIndex
from soul.model.storage.service import Storage


class Provenance(Struct, frozen=True):
    saved_at: float
    sources: tuple[Source, ...]  # empty for a line that was jotted down


class SavedFile:
    """One content of a file. The same object stands for it until the file changes."""

    def __init__(
        self, path: Path, destination: Destination, text: str, gist: Callable[[str], Gist]
    ) -> None:
        self.destination = destination
        self.text = text
        self.outline = Outline(text)
        blocks = self.outline.items + self.outline.paragraphs
        self.lines = [SavedLine(block.text, path, destination) for block in blocks if block.text]
        self._gist = gist

    @cached_property
    def index(self) -> LineIndex[SavedLine]:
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
        path = self._memory.file_of(destination)
        try:
            text = self._storage.files.read(path).text
        except SoulError:  # the editor says why; the inbox goes on without this file
            text = ""
        known = self._parsed.get((path, destination))
        if known is None or known.text != text:
            known = self._parsed[path, destination] = SavedFile(path, destination, text, self._gist)
        return known

    def personal(self) -> list[SavedFile]:
        return [self.of(destination) for destination in destinations_for()]

    def in_project(self, project: Path) -> list[SavedFile]:
        """Its destinations, and what its main file imports."""
        places, team = self._memory.destinations_in(project), ProjectMemory(project)
        imported = imported_files(self._memory.file_of(team), self.of(team).text)
        places += (ProjectFile(project, relative_name(path, project)) for path in imported)
        return [self.of(destination) for destination in dict.fromkeys(places)]

    def provenance(self, line: str, destination: Destination) -> Provenance | None:
        """Known only for lines that Soul saved into that very file."""
        saving = self._store.saving_of(line, destination)
        if saving is None:
            return None
        saved_at, candidate = saving
        stored = self._store.get(candidate)
        return Provenance(saved_at, stored.candidate.sources if stored else ())

    def was_saved_by(self, line: SavedLine, moment: float) -> bool:
        """Whether the line was certainly in its file at that moment."""
        if saving := self._store.saving_of(line.text, line.destination):
            return saving[0] < moment
        with suppress(OSError):
            if line.file.stat().st_mtime < moment:
                return True
            earlier = (v for v in self._storage.versions.of(line.file) if v.saved_at < moment)
            if version := next(earlier, None):
                return line.text in " ".join(version.read().text.split())
        return False
