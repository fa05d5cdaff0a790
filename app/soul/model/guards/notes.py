"""What there is to say about guards beside the lines of one file."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.text import wording
from soul.model.guards.drafts import departs_from
from soul.model.guards.following import heir_of, keeps
from soul.model.guards.guards import Guards, Habit
from soul.model.guards.store import Guard
from soul.model.memory.destinations import Destination
from soul.model.memory.line import Line, lines_of


class Annotation(Struct, frozen=True):
    line: Line
    guards: tuple[Guard, ...] = ()
    lapsed: tuple[Guard, ...] = ()  # guards of the line that this one seems to reword
    broken: int = 0
    stopped: int = 0
    habit: Habit | None = None  # in place of `broken`, if a command should run first
    excepted: tuple[str, ...] = ()  # the names of the projects in which its guards are off
    opposes: tuple[Guard, ...] = ()  # guards for everywhere that hold in this line's project

    @property
    def is_often_broken(self) -> bool:
        return bool(self.broken or (self.habit and self.habit.followed < self.habit.occasions))

    @property
    def counts(self) -> list[Message]:
        broken = Plural(
            "Broken {count} time since you saved it",
            "Broken {count} times since you saved it",
            self.broken,
        )
        stopped = Plural("Stopped {count} time", "Stopped {count} times", self.stopped)
        if all(guard.effect == "tell" for guard in self.guards):
            stopped = Plural("Told {count} time", "Told {count} times", self.stopped)
        habit = [self.habit.message] if self.habit and self.habit.occasions else []
        counts = [*habit, *([broken] if self.broken else []), *([stopped] if self.stopped else [])]
        spared = Message("Except in {projects}", projects=", ".join(self.excepted))
        return [*counts, spared] if self.excepted else counts


class Annotations(Struct, frozen=True):
    lines: tuple[Annotation, ...] = ()  # for those that have a guard, a lapsed one or a draft
    lost: tuple[Guard, ...] = ()  # guards whose line is gone


class Annotator:
    def __init__(self, guards: Guards, text: str, file: Path, destination: Destination) -> None:
        self.text = text
        self._guards = guards
        self._file = file
        self._destination = destination
        self._root = destination.project

    def line_at(self, number: int) -> Line | None:
        return next((line for line in self._lines if number in line.rows), None)

    def notes(self) -> Annotations:
        """Count and sort the guards. It may store that one has followed its line."""
        with suppress(SoulError):
            self._guards.following.update()
        by_wording = {wording(line.text): line for line in self._lines}
        shown = self._guards.shown_in(self._root)
        rules = {wording(guard.rule) for guard in shown}
        unguarded = [line for words, line in by_wording.items() if words not in rules]
        held, lapsed = (defaultdict[Line, list[Guard]](list) for _ in range(2))
        lost = []
        for guard in shown:
            if line := by_wording.get(wording(guard.rule)):
                held[line].append(guard)
            elif bool(guard.project) == bool(self._root):
                # The file on disk may still have the line that has just been typed over.
                on_disk = self._guards.state_of(guard).line
                if on_disk and on_disk.file != self._file:
                    continue
                if heir := heir_of(guard, unguarded):
                    (held if on_disk and keeps(guard, heir) else lapsed)[heir].append(guard)
                else:
                    lost.append(guard)
        notes, broad = [], [guard for guard in shown if self._root and not guard.project]
        for line in by_wording.values():
            if opposed := [g for g in broad if not held[line] and departs_from(line.text, g)]:
                notes.append(Annotation(line, opposes=tuple(opposed)))
            elif checks := held[line] or lapsed[line] or self._drafts[line]:
                notes.append(
                    self._counted(Annotation(line, (*held[line],), (*lapsed[line],)), checks)
                )
        return Annotations(tuple(notes), tuple(lost))

    def _counted(self, note: Annotation, checks: Sequence[Guard]) -> Annotation:
        guards, root = self._guards, self._root
        return replace(
            note,
            broken=guards.breaches([g for g in checks if not g.after], root, since=note.line),
            excepted=tuple({r.name: r for g in note.guards for r in guards.excepted_roots(g)}),
            stopped=sum(map(guards.stops.count, note.guards)),
            habit=next((guards.habit(guard, root) for guard in checks if guard.after), None),
        )

    @property
    def _lines(self) -> Sequence[Line]:
        return lines_of(self.text, self._file, self._destination)

    @cached_property
    def _drafts(self) -> dict[Line, tuple[Guard, ...]]:
        return {line: self._guards.drafts(line) for line in self._lines}
