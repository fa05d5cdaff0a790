"""The guards as the person makes and sees them. No agent's tool leads here."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from soul.model.agents.formats.globs import split_at_commas
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.text import wording
from soul.model.guards.drafts import departs_from, drafts_for
from soul.model.guards.evidence import Evidence
from soul.model.guards.following import Following
from soul.model.guards.matching import is_stopped, named_command, named_commands
from soul.model.guards.stops import Stops
from soul.model.guards.store import Guard, GuardFile, GuardList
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


class Habit(Struct, frozen=True):
    """How often agents ran what a guard wants first."""

    command: str
    followed: int
    occasions: int

    @property
    def message(self) -> Message:
        count, followed = self.occasions, self.followed
        if self.command.split()[:2] == ["git", "commit"]:
            return Plural(
                "Followed in {followed} of {count} commit",
                "Followed in {followed} of {count} commits",
                count,
                followed=followed,
            )
        return Plural(
            "Followed {followed} of {count} time",
            "Followed {followed} of {count} times",
            count,
            followed=followed,
        )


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

        listed = (guard for guard in self._file.all() if {*keys}.isdisjoint(guard.except_in))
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
        lists = (guard.after, guard.if_changed, guard.unless)
        after, if_changed, unless = (tuple(filter(None, map(str.strip, texts))) for texts in lists)
        after = tuple(choice.strip() for text in after for choice in text.split("||"))
        if_changed = tuple(split_at_commas(",".join(if_changed)))
        if guard.after and not after:
            raise SoulError("Name the command that must run first.")
        for first in (one for text in after for one in named_commands(text)):
            if is_stopped(guard, first):
                raise SoulError("“{command}” cannot wait for itself.", command=command)
        guard = replace(guard, after=after, if_changed=if_changed, unless=unless)
        guard = replace(guard, rule=clean_line(guard.rule), command=command, write=write)
        guard.require_sound()
        return guard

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
        key = self.key_of(root) if root else ""
        guard = replace(
            guard, project=key, pinned=bool(root and line and not line.destination.project)
        )

        if not replacing:  # the same guard again keeps its exceptions
            same = (old.except_in for old in self._file.all() if old.id == guard.id)
            guard = replace(guard, except_in=next(same, guard.except_in))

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
        guards = [*map(self.get, ids)]
        label = Message("Removed the guard of “{line}”", line=guards[0].rule)
        self._memory.change(label, self._edit(lambda listed: listed.without(*guards)))
        return label

    def get(self, guard_id: str) -> Guard:
        for guard in self._file.store.require().guards:
            if guard.id == guard_id:
                return guard
        raise SoulError("There is no guard {id}.", id=guard_id)

    def key_of(self, root: Path) -> str:
        """Its own repository's key, which stays with the folder if a joined project is parted."""
        return self._projects.registrar.clones.key_of(self._projects.clone_at(root))

    def set_exception(self, guard_id: str, root: Path, *, is_off: bool = True) -> Message:
        """Switch a guard off in one project, or on there again."""
        guard = self.get(guard_id)
        if guard.project in self._projects.keys_of(root):
            raise SoulError("That guard is only for this project, so remove it instead.")
        self._projects.update(root)
        others = (key for key in guard.except_in if key not in self._projects.keys_of(root))
        keys = (*others, *[self.key_of(root)] * is_off)

        def change(listed: GuardList) -> GuardList:
            now = (replace(g, except_in=keys) if g.id == guard_id else g for g in listed.guards)
            return GuardList(tuple(now))

        values = {"line": guard.rule, "project": self._projects.get(root).title}
        label = Message("The guard of “{line}” is off in {project}", **values)
        if not is_off:
            label = Message("The guard of “{line}” is on again in {project}", **values)
        self._memory.change(label, self._edit(change))
        self._projects.registrar.name_in_memory_folder(self.key_of(root))
        return label

    def excepted_roots(self, guard: Guard) -> list[Path]:
        """List the projects on this machine in which a guard is off."""
        roots = (self.following.root_of(Guard(guard.rule, project=key)) for key in guard.except_in)
        return [root for root in roots if root]

    def departed_from(self, text: str, root: Path | None) -> list[Guard]:
        """List the guards for everywhere that hold in a project, and that its line goes against."""
        holding = self.holding_in(root) if root else []
        return [
            g for g in holding if not g.project and departs_from(text, g) and self.state_of(g).is_on
        ]

    def allow_once(self, guard_id: str) -> Message:
        guard = self.get(guard_id)
        if guard.effect == "tell":
            raise SoulError("That guard only tells the agent its rule, and stops nothing.")
        self.stops.allow(guard)
        return Message(
            "The next call against “{line}” will go through. Tell the agent to try again.",
            line=guard.rule,
        )

    def habit(self, guard: Guard, root: Path | None) -> Habit:
        calls = self.evidence.occasions(guard, root)
        return Habit(guard.command, sum(call.was_prepared for call in calls), len(calls))

    def verdict(self, guard: Guard, root: Path | None) -> Message:
        """Sum up what a guard would have done so far."""
        if not (calls := len(self.evidence.past_calls(guard, root))):
            return Message("It would have stopped nothing so far.")
        if guard.effect == "tell":
            return Plural(
                "It would have told the rule at {count} past call.",
                "It would have told the rule at {count} past calls.",
                calls,
            )
        stopped = Plural(
            "It would have stopped {count} past call.",
            "It would have stopped {count} past calls.",
            calls,
        )
        if guard.after:
            return Message(
                "{habit}. {stopped}", habit=self.habit(guard, root).message, stopped=stopped
            )
        return stopped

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


def describe(guard: Guard) -> Message:
    target: object = guard.command
    if guard.adding:
        target = Message("adding “{text}” to {files}", text=guard.adding, files=guard.write)
    elif guard.write:
        target = Message("writing {files}", files=guard.write)
    elif guard.containing:
        target = Message(
            "{command} containing “{text}”", command=guard.command, text=guard.containing
        )
    if guard.if_changed:
        values = {"first": " / ".join(guard.after), "files": ", ".join(guard.if_changed)}
        target = Message(
            "{target} until {first} has run after a change to {files}", target=target, **values
        )
    elif guard.after:
        target = Message(
            "{target} until {first} has run", target=target, first=" / ".join(guard.after)
        )
    if guard.unless:
        target = Message("{target}, except {spared}", target=target, spared=", ".join(guard.unless))
    return {
        "refuse": Message("Refuses {target}", target=target),
        "ask": Message("Asks before {target}", target=target),
        "tell": Message("Tells the rule on {target}", target=target),
    }[guard.effect]
