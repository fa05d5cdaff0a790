"""Keeps each guard with its line. A guard is only on while that line is in memory."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import make_private_folder
from soul.model.base.text import wording
from soul.model.guards.clearance import letters_of
from soul.model.guards.store import Guard, GuardFile, GuardList
from soul.model.memory import destinations
from soul.model.memory.destinations import Destination, ProjectFile
from soul.model.memory.line import LIKE, Line, likeness, lines_of
from soul.model.memory.memory import Memory
from soul.model.storage.storage import Storage

RECENT_PROJECTS = 12  # in which a line that has gone is looked for


class Following:
    """Keeps guards with their lines. A `root` is a guard's project, or None for everywhere."""

    def __init__(self, storage: Storage, memory: Memory, file: GuardFile) -> None:
        self._storage = storage
        self._memory = memory
        self._projects = memory.projects
        self._file = file

    def find(self, rule: str, root: Path | None, *, main_files_only: bool = False) -> Line | None:
        """Find a rule among the personal lines and the project's, without the database."""
        wanted = wording(rule)
        places = (
            reversed(destinations.destinations_for(root)) if main_files_only else self._places(root)
        )
        lines = self._lines(places, re.findall(r"[^\W_]+", wanted.casefold()))
        return next((line for line in lines if wording(line.text) == wanted), None)

    def root_of(self, guard: Guard) -> Path | None:
        """The guard's project on this machine. Of two that have parted, the one with its line."""
        clones = self._projects.registrar.clones
        mains = (clones.by_path[main] for main in clones.project_mains.values() if guard.project)
        roots = [clone.path for clone in mains if guard.project in clones.keys_of(clone)]
        with_line = (root for root in roots if len(roots) == 1 or self.find(guard.rule, root))
        return next(with_line, roots[0] if roots else None)

    def current(self, guard: Guard, root: Path | None, near: Sequence[Path]) -> Guard | None:
        """Give the guard as it holds now that its line may have changed, or None if it is off.

        The line may have been moved to one of the projects that are `near`.
        """
        line = self.find(guard.rule, root)
        if line and (line.destination.project or guard.pinned or not root):
            return guard
        with suppress(SoulError):  # without the database, only the words tell
            for place in (*destinations.destinations_for(*near), *self._places(root)):
                self._memory.stories.lines_in(place)
            if stories := self._memory.stories.that_read(guard.rule, self._places(root)):
                return self._along(guard, root, line, {s.events[0].line for s in stories})
        if line:
            return guard
        heir = heir_of(guard, [*self._lines(self._places(root))])
        return guard.following(heir.text, guard.project) if heir and keeps(guard, heir) else None

    def update(self) -> None:
        """Store each guard as it holds now, and leave a notice for one that has gone off."""
        changed: dict[str, Guard] = {}
        for guard in self._file.all():
            root = self.root_of(guard)
            if guard.project and not (root and root.is_dir()):
                continue
            is_there = self.find(guard.rule, root)
            recent = [] if is_there else self._projects.all()[:RECENT_PROJECTS]
            now = self.current(guard, root, [project.path for project in recent])
            self.tell(guard, is_on=now is not None)
            if now and now != guard and not self._is_ahead_of_its_line(guard, now, root):
                changed[guard.id] = now
        if changed and self._storage.has_memory_folder:
            for key in {guard.project for guard in changed.values()} - {""}:
                self._projects.follow()  # the line may have gone to one that is not known yet
                self._projects.registrar.name_in_memory_folder(key)
            self._file.store.update(
                lambda listed: GuardList(tuple(changed.get(g.id, g) for g in listed.guards))
            )

    def tell(self, guard: Guard, *, is_on: bool) -> None:
        """Post a notice when a guard goes off, once, and take it back when it is on again."""
        topic = f"guard-{guard.id}"
        mark = self._storage.locations.data / "guards-off" / guard.id
        with suppress(OSError):
            if is_on:
                mark.unlink()
                self._storage.notices.clear(topic)
            else:
                (make_private_folder(mark.parent) / mark.name).touch(exist_ok=False)
                note = Message(
                    "The guard of “{line}” is off, since that line is gone.", line=guard.rule
                )
                self._storage.notices.post(topic, note)

    def _along(
        self, guard: Guard, root: Path | None, found: Line | None, ids: set[str]
    ) -> Guard | None:
        """Follow the lines with these ids, which once read as the guard's rule does."""
        stories, places = self._memory.stories, self._memory.places
        latest = (stories.by_id(line).events[-1] for line in sorted(ids))
        elsewhere = (places.stored_at(e.destination) for e in latest if e.kind != "removed")
        lines = (line for at in (*self._places(root), *elsewhere) for line in stories.lines_in(at))
        line = next((line for line in lines if line.id in ids and keeps(guard, line)), None)
        if line is None:
            return guard if found else None
        project, to = guard.project, line.destination.project
        if to is None:
            keys = filter(None, (event.destination for event in stories.by_id(line.id).events))
            has_moved_up = any(destinations.destination_at(key).project for key in keys)
            project = "" if has_moved_up and not guard.pinned else project
        elif project not in self._projects.keys_of(to):
            if isinstance(line.destination, ProjectFile):
                return None  # it holds only for some folders there, which no guard can say
            project = self._projects.registrar.clones.key_of(self._projects.clone_at(to))
        rule = guard.rule if wording(guard.rule) == wording(line.text) else line.text
        return guard.following(rule, project)

    def _is_ahead_of_its_line(self, stored: Guard, now: Guard, root: Path | None) -> bool:
        """Whether a sync tool has brought a reworded guard, and not yet the reworded line."""
        line = self.find(now.rule, root)
        with suppress(OSError):
            if line and not self._memory.stories.that_read(stored.rule, self._places(root)):
                return line.file.stat().st_mtime < self._file.path.stat().st_mtime
        return False

    def _places(self, root: Path | None) -> Iterator[Destination]:
        """Yield the destinations to look in, narrowest first. The last may start git."""
        usual = destinations.destinations_for(root)
        yield from reversed(usual)
        if root:
            yield from (place for place in self._memory.destinations_in(root) if place not in usual)

    def _lines(self, places: Iterator[Destination], words: Sequence[str] = ()) -> Iterator[Line]:
        """Yield the lines of the files that have all these words. The others are not parsed."""
        for place in places:
            with suppress(SoulError):
                text = self._memory.text_of(place)
                letters = re.sub(r"[\W_]+", "", text).casefold() if words else ""
                if all(word in letters for word in words):
                    yield from lines_of(text, self._memory.file_of(place), place)


def heir_of(guard: Guard, lines: Sequence[Line]) -> Line | None:
    """The line, if any, that reads like the guard's rule and is still about the same thing."""
    alike = (line for line in lines if likeness(guard.rule, line.text) >= LIKE)
    fitting = (line for line in alike if _is_about_the_same(guard, line.text))
    return max(fitting, key=lambda line: likeness(guard.rule, line.text), default=None)


def keeps(guard: Guard, line: Line) -> bool:
    """Whether a rewording still asks for what the guard does. In doubt, the person is asked."""
    if wording(line.text) == wording(guard.rule):
        return True
    from soul.model.rules.likeness.compare import Gist, contradicts  # noqa: PLC0415 - costly

    old, new = Gist.of(guard.rule), Gist.of(line.text)
    still_bans = new.bans or not old.bans or _drafted_triggers(line.text)
    return _is_about_the_same(guard, line.text) and bool(still_bans) and not contradicts(old, new)


def _is_about_the_same(guard: Guard, text: str) -> bool:
    """Whether a text names the same trigger as the rule, and asks for no other guard."""
    trigger, old, new = _trigger(guard), guard.rule.casefold(), text.casefold()
    named = (word for word in letters_of(" ".join([*trigger, *guard.after])).split() if word in old)
    return all(word in new for word in named) and trigger in (_drafted_triggers(text) or [trigger])


def _drafted_triggers(text: str) -> list[tuple[str, ...]]:
    from soul.model.guards.drafts import drafts_for  # noqa: PLC0415 - costly

    return list(map(_trigger, drafts_for(text)))


def _trigger(guard: Guard) -> tuple[str, ...]:
    return guard.command, guard.write, guard.adding
