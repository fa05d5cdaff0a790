"""What the memory files say now, and since when."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from soul.model.base.paths import relative_name
from soul.model.base.text import wording
from soul.model.inbox.candidate import Source
from soul.model.inbox.store.candidates import CandidateStore
from soul.model.memory.destinations import Destination, ProjectFile, ProjectMemory, destinations_for
from soul.model.memory.imports import imported_files
from soul.model.memory.line import Line, lines_of
from soul.model.memory.markdown.headings import narrowing_lead_ins, setting_of
from soul.model.memory.markdown.insertion import item_saying
from soul.model.memory.markdown.outline import outline_of
from soul.model.memory.memory import Memory
from soul.model.memory.notes.wording import sentences_of
from soul.model.rules.likeness.compare import Gist, contradicts
from soul.model.rules.likeness.index import LineIndex, holds_anyway
from soul.model.storage.storage import Storage


class Origin(Struct, frozen=True):
    saved_at: float
    sources: tuple[Source, ...]  # empty for a line that was jotted down


class SavedFile:
    """A file's lines, parsed and indexed. The same object serves until the file changes."""

    def __init__(
        self, path: Path, destination: Destination, text: str, gist: Callable[[str], Gist]
    ) -> None:
        self.destination = destination
        self.text = text
        self.outline = outline_of(text)
        self.lines = lines_of(text, path, destination)
        self._gist = gist

    @cached_property
    def index(self) -> LineIndex[Line]:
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
        text = self._storage.files.text_or_nothing(path)
        known = self._parsed.get((path, destination))
        if known is None or known.text != text:
            known = self._parsed[path, destination] = SavedFile(path, destination, text, self._gist)
        return known

    def personal(self) -> list[SavedFile]:
        return [self.of(destination) for destination in destinations_for()]

    def in_project(self, project: Path) -> list[SavedFile]:
        """List a project's destinations, and what its main file imports."""
        places, team = self._memory.destinations_in(project), ProjectMemory(project)
        imported = imported_files(self._memory.file_of(team), self.of(team).text)
        places += (ProjectFile(project, relative_name(path, project)) for path in imported)
        return [self.of(destination) for destination in dict.fromkeys(places)]

    def around(self, project: Path | None) -> list[SavedFile]:
        """List all that a session in the project is given."""
        return [*self.personal(), *(self.in_project(project) if project else ())]

    def saying(self, text: str, files: Sequence[SavedFile]) -> Line | None:
        """Find a line that says a text. Later sentences count if they ask for something."""

        def line_for(rule: str) -> Line | None:
            return next(filter(None, (file.index.saying(self._gist(rule)) for file in files)), None)

        first, *others = sentences_of(text) or [text]
        rules = (other for other in others if self._gist(other).is_steered)
        return line_for(text) or (line_for(first) if all(map(line_for, rules)) else None)

    def opposing(self, rules: Iterable[str], files: Sequence[SavedFile]) -> Line | None:
        found = (line_opposing(self._gist(text), file) for text in rules for file in files)
        return next(filter(None, found), None)

    def are_opposed(self, one: str, other: str) -> bool:
        return contradicts(self._gist(one), self._gist(other))

    def wordings_in(self, file: Path) -> set[str]:
        return {
            wording(line.text) for line in self.of(self._memory.destination_of(file, None)).lines
        }

    def has_ever_had(self, text: str) -> bool:
        """Whether About You or Rules has had a line with this wording, and it was not undone."""
        return bool(self._memory.stories.that_read(text, destinations_for()))

    def origin(self, line: Line) -> Origin | None:
        """When Soul saved a line and where it was said, however it has changed since."""
        if (saving := self._memory.stories.of(line).origin) is None:
            return None
        stored = self._store.get(saving.candidate)
        return Origin(saving.at, stored.candidate.sources if stored else ())

    def was_saved_by(self, line: Line, moment: float) -> bool:
        return self._memory.stories.presence_of(line)(moment)


def line_opposing(gist: Gist, file: SavedFile) -> Line | None:
    """The first line that plainly opposes a rule. One that continues a lead-in does not."""
    for line in file.index.all_contradicting(gist):
        at = item_saying(file.outline, line.text).lines.start
        if not narrowing_lead_ins(file.outline, at) and (
            holds_anyway(line.text) or not setting_of(file.outline, at)
        ):
            return line
    return None
