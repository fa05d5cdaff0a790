"""The guards as the person makes and sees them. No agent's tool leads here."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.text import wording
from soul.model.guards.drafts import drafts_for
from soul.model.guards.evidence import Evidence
from soul.model.guards.following import Following
from soul.model.guards.matching import named_command
from soul.model.guards.store import Guard, GuardFile, GuardList, Stops
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectFile
from soul.model.memory.line_changes import Lines
from soul.model.memory.markdown.insertion import clean_line

if TYPE_CHECKING:
    from soul.model.history.history import History
    from soul.model.memory.line import Line
    from soul.model.memory.memory import Memory
    from soul.model.storage.files.files import TextEdit
    from soul.model.storage.storage import Storage


class GuardState(Struct, frozen=True):
    """A guard as it stands on this machine."""

    guard: Guard
    root: Path | None  # of its project, if it has one and that is here
    line: Line | None  # None once it has gone, or asks for something else

    @property
    def is_on(self) -> bool:
        return self.line is not None

    @property
    def is_elsewhere(self) -> bool:
        return bool(self.guard.project) and self.root is None


class Guards:
    def __init__(self, storage: Storage, memory: Memory, history: History, file: GuardFile) -> None:
        self._file = file
        self._memory = memory
        self._projects = memory.projects
        self.following = Following(storage, memory, file)
        self.evidence = Evidence(storage, memory.projects, history)
        self.stops = Stops(storage)

    def all(self) -> list[GuardState]:
        """List every guard, after its line's latest change. Raises if the file is broken."""
        self._file.store.require()
        self.following.update()
        return [self.state_of(guard) for guard in self._file.all()]

    def holding_in(self, root: Path | None) -> list[Guard]:
        """List the guards in force in a project, those for everywhere included."""
        if root is None:
            return [guard for guard in self._file.all() if not guard.project]
        keys, main = self._projects.keys_of(root), self._projects.main_of(root)

        def is_its_own(guard: Guard) -> bool:
            has_line = self.following.find(guard.rule, root) is not None
            return has_line or self.state_of(guard).root in (main, None)

        listed = self._file.all()
        return [g for g in listed if not g.project or (g.project in keys and is_its_own(g))]

    def shown_in(self, root: Path | None) -> list[Guard]:
        # A project's copy of a line does not keep a guard for everywhere on.
        holding = self.holding_in(root)
        return [g for g in holding if g.project or root is None or self.state_of(g).is_on]

    def of_line(self, line: Line) -> list[Guard]:
        holding = self.shown_in(line.destination.project)
        return [guard for guard in holding if wording(guard.rule) == wording(line.text)]

    def drafts(self, line: Line) -> tuple[Guard, ...]:
        # A subfolder's line or a scoped rule holds only there, which no guard can say.
        return () if isinstance(line.destination, ProjectFile) else drafts_for(line.text)

    def state_of(self, guard: Guard) -> GuardState:
        root = self.following.root_of(guard)
        is_here = root or not guard.project
        return GuardState(guard, root, self.following.find(guard.rule, root) if is_here else None)

    def checked(self, guard: Guard) -> Guard:
        """Give a guard as it would be stored. Raises if it could stop nothing."""
        guard.require_sound()
        command, write = guard.command.strip(), guard.write.strip()
        if command:
            named_command(guard)
        return replace(guard, rule=clean_line(guard.rule), command=command, write=write)

    def add(
        self,
        guard: Guard,
        root: Path | None,
        replacing: Guard | None = None,
        record: Callable[[int], None] | None = None,
    ) -> Guard:
        """Switch a guard on. A rule that is not saved yet goes to About You, or to Only me.

        `record` stores more rows with the change; see `Journal.apply`.
        """
        guard = self.checked(guard)
        self._file.store.require()
        if root:
            self._projects.update(root)  # listed, so that its subfolders count as its own
            self._projects.note_use(root)
        if line := self.following.find(guard.rule, root):
            self._memory.stories.lines_in(line.destination)  # so that it is known when it changes
        else:
            Lines(self._memory).remember(guard.rule, OnlyMe(root) if root else ABOUT_YOU)
        # Its own repository's key, so that it stays with the folder if a joined project is parted.
        key = self._projects.registrar.clones.key_of(self._projects.clone_at(root)) if root else ""
        guard = replace(
            guard, project=key, pinned=bool(root and line and not line.destination.project)
        )

        def change(listed: GuardList) -> GuardList:
            return GuardList((guard,)).merged(listed.without(replacing) if replacing else listed)

        self._memory.change(guarded(guard), self._edit(change), record)
        if root:
            self._projects.registrar.name_in_memory_folder(guard.project)
        return guard

    def attach(self, guards: Sequence[Guard], line: Line) -> None:
        """Move guards to the line that the person says theirs was reworded into."""
        moved = tuple(guard.following(line.text, guard.project) for guard in guards)
        edit = self._edit(lambda listed: GuardList(moved).merged(listed.without(*guards)))
        self._memory.change(guarded(moved[0]), edit)

    def remove(self, *ids: str) -> Message:
        known = {guard.id: guard for guard in self._file.store.require().guards}
        if unknown := [one for one in ids if one not in known]:
            raise SoulError("There is no guard {id}.", id=unknown[0])
        guards = [known[one] for one in ids]
        label = Message("Removed the guard of “{line}”", line=guards[0].rule)
        self._memory.change(label, self._edit(lambda listed: listed.without(*guards)))
        return label

    def breaches(
        self, guards: Iterable[Guard], root: Path | None, since: Line | None = None
    ) -> int:
        """Count the past turns that broke these guards, or those after `since`."""
        calls = (call for guard in guards for call in self.evidence.past_calls(guard, root))
        turns = {call.turn: call.at for call in calls if not call.was_requested}
        if since is None or not turns:
            return len(turns)
        was_there = self._memory.stories.presence_of(since)
        return len(turns) - bisect(sorted(turns.values()), False, key=was_there)

    def _edit(self, change: Callable[[GuardList], GuardList]) -> dict[Path, TextEdit]:
        return {self._file.path: self._file.store.as_edit(change)}


def guarded(guard: Guard) -> Message:
    return Message("Guarded “{line}”", line=guard.rule)


def would_have_stopped(calls: int) -> Message:
    if not calls:
        return Message("It would have stopped nothing so far.")
    return Plural(
        "It would have stopped {count} past call.",
        "It would have stopped {count} past calls.",
        calls,
    )


def describe(guard: Guard) -> Message:
    target: object = guard.command
    if guard.write:
        target = Message("writing {files}", files=guard.write)
    elif guard.containing:
        target = Message(
            "{command} containing “{text}”", command=guard.command, text=guard.containing
        )
    if guard.ask:
        return Message("Asks before {target}", target=target)
    return Message("Refuses {target}", target=target)
