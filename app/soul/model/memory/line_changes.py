"""Adds, rewords, replaces and moves lines. Each change is one step of undo."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.paths import is_same_file
from soul.model.memory import scoped_files
from soul.model.memory.destinations import Destination, ProjectFile, destinations_for
from soul.model.memory.disguises import as_generated, require_plain
from soul.model.memory.line import Line, lines_of
from soul.model.memory.markdown import insertion
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.markdown.selection import Selection
from soul.model.memory.memory import Memory
from soul.model.memory.stories import Happening, LineEvent
from soul.model.storage.files.files import TextEdit


class Lines:
    """Saves and moves lines for the person directly, and not through a card."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def remember(
        self,
        text: str,
        destination: Destination,
        heading: str | None = None,
        replacing: Line | None = None,
    ) -> Message:
        line, change = insertion.clean_line(text), LineChange(self._memory)
        for holder in [destination] if destination.project else [destination, *destinations_for()]:
            if insertion.has_line(Outline(self._memory.text_of(holder)), line, heading):
                if holder == destination:
                    return Message("“{line}” is already there", line=line)
                place = holder.label(self._memory.places)
                return Message("“{line}” was not added: {place} has it", line=line, place=place)
        if destination.project:
            self._memory.projects.note_use(destination.project)
        change.add(line, destination, heading, replacing)
        return change.apply(Message("Remembered “{line}”", line=line))

    def move(
        self, lines: Selection, origin: Destination, target: Destination, heading: str | None = None
    ) -> Message:
        """Move the selected lines, with any lead-in or heading that gives them their meaning."""
        change = LineChange(self._memory)
        change.move(lines, origin, target, heading)
        count, place = lines.markdown.count("\n") + 1, target.label(self._memory.places)
        return change.apply(
            Plural(
                "Sent {count} line to {place}", "Sent {count} lines to {place}", count, place=place
            )
        )

    def move_to_scoped(
        self,
        lines: Selection,
        origin: Destination,
        target: ProjectFile,
        globs: Sequence[str],
        record: Callable[[int], None] | None = None,
    ) -> Message:
        """Move a section into a new rule file for these globs, and leave a pointer to it."""
        file = self._memory.file_of(target)
        scoped_files.require_movable(lines.markdown, self._memory.file_of(origin), file)

        def begin(text: str) -> str:
            if text.strip():
                raise SoulError("{path} already exists.", path=file)
            return scoped_files.front_matter_for(globs)

        change = LineChange(self._memory)
        change.edits.append((file, begin))
        change.move(lines, origin, target, None, leaving=scoped_files.pointer_to(target, globs))
        return change.apply(Message("Sent the lines to {place}", place=target.name), record)


class LineChange:
    """Gathers the edits of one change, and the events that they add to the lines' stories.

    A line arrives before it leaves, so that a crash in between loses nothing.
    """

    def __init__(self, memory: Memory) -> None:
        self.edits: list[tuple[Path, TextEdit]] = []
        self._memory = memory
        self._stories = memory.stories
        self._events: list[LineEvent] = []
        self._twins = Counter[str]()
        self._destinations: set[Destination] = set()

    def add(
        self,
        text: str,
        destination: Destination,
        heading: str | None = None,
        replacing: Line | None = None,
        candidate: str = "",
        said_in: str | None = None,
    ) -> None:
        """Save a new line. `said_in` is the id of the clone that its `candidate` came from."""
        if destination not in self._destinations:
            self._stories.lines_in(destination)  # so that its older lines count as found
        if replacing:
            self._supersede(replacing, text, destination)
        else:
            self._edit(destination, partial(insertion.insert_line, line=text, title=heading))
        line = self._stories.new_id(text, self._twins)
        self._note("saved", line, text, destination, candidate, said_in)

    def add_all(self, destination: Destination, edit: TextEdit) -> None:
        """Save the lines that an edit adds to a file."""
        known = {line.text for line in self._stories.lines_in(destination)}
        file = self._memory.file_of(destination)
        self._edit(destination, edit)
        for line in lines_of(edit(self._memory.read(file)), file, destination):
            if line.text not in known:
                self._note(
                    "saved", self._stories.new_id(line.text, self._twins), line.text, destination
                )

    def reword(self, old: Line, text: str, destination: Destination) -> None:
        """Give a line other words or another file. It keeps its story."""
        if destination != old.destination:
            self._supersede(old, text, destination)
        elif text != old.text:
            self.edits.append((old.file, partial(insertion.replace_line, old=old.text, new=text)))
        else:
            return
        for event in self._stories.of(old).events[-1:]:
            kind: Happening = "reworded" if destination == old.destination else "moved"
            self._note(kind, event.line, text, destination)

    def move(
        self,
        lines: Selection,
        origin: Destination,
        target: Destination,
        heading: str | None,
        leaving: str = "",
    ) -> None:
        source, add = self._memory.file_of(origin), partial(lines.added_to, heading=heading)
        rows = lines.rows_in(self._memory.read(source))  # raises if they have changed since
        if is_same_file(source, self._memory.file_of(target)):
            self.edits += [(source, lines.removed_from), (source, add)]
            return
        self._edit(target, add)
        remove = partial(lines.replaced_in, line=leaving) if leaving else lines.removed_from
        self.edits.append((source, remove))
        for line in self._stories.lines_in(origin):
            if line.rows.start in rows:
                self._note("moved", line.id, line.text, target)

    def apply(self, label: Message, record: Callable[[int], None] | None = None) -> Message:
        """Write the files. `record` stores more rows with the change; see `Journal.apply`."""

        def edit(path: Path, text: str) -> str:
            require_plain(path, text)
            for change in (change for file, change in self.edits if file == path):
                text = change(text)
            return text

        def store(change: int) -> None:
            for event in self._events:
                self._stories.add(event, change)
            if record:
                record(change)

        edits = {path: partial(edit, path) for path, _ in self.edits}
        self._memory.change(label, edits, store if record or self._events else None)
        with suppress(SoulError):  # the change is made, and the next reading does this too
            self._stories.keep_moves()
            for destination in self._destinations:
                self._stories.lines_in(destination)
        return label

    def _edit(self, destination: Destination, edit: TextEdit) -> None:
        # A generated file gets the edit for now, and its source for good.
        file = self._memory.file_of(destination)
        generated = as_generated(file, self._memory.read(file))
        self.edits += ((path, edit) for path in (generated and generated.source, file) if path)

    def _supersede(self, old: Line, text: str, destination: Destination) -> None:
        file = self._memory.file_of(destination)
        if is_same_file(file, old.file):
            self.edits.append((file, partial(insertion.supersede_line, old=old.text, new=text)))
            return
        nested = insertion.nested_under(self._memory.read(old.file), old.text)
        self._edit(destination, partial(insertion.insert_line, line=text))
        self.edits.append((file, partial(insertion.nest_under, line=text, nested=nested)))
        self.edits.append((old.file, partial(insertion.remove_line, line=old.text)))

    def _note(
        self,
        kind: Happening,
        line: str,
        text: str,
        destination: Destination,
        candidate: str = "",
        said_in: str | None = None,
    ) -> None:
        self._destinations.add(destination)
        key, now = self._memory.places.stored_key(destination, said_in), self._memory.clock()
        self._events.append(LineEvent(line, now, kind, key, text, by_you=True, candidate=candidate))
