"""The guards as the person makes and sees them. No agent's tool leads here."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.agents.registry import agent_named
from soul.model.base.messages import Message, Plural, SoulError
from soul.model.briefing.connect.service import Connections
from soul.model.briefing.guards.lines import find_line, wording
from soul.model.briefing.guards.matching import named_command
from soul.model.briefing.guards.stops import Stops
from soul.model.guarding.drafts import drafts_for
from soul.model.guarding.evidence import Evidence
from soul.model.history.service import History
from soul.model.inbox.kinds import SavedLine
from soul.model.inbox.service import Inbox
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectFile
from soul.model.memory.markdown.insertion import clean_line
from soul.model.memory.service import Memory
from soul.model.storage.files.service import TextEdit
from soul.model.storage.guard_file import Guard, GuardList
from soul.model.storage.service import Storage


class Standing(Struct, frozen=True):
    """A guard on this machine."""

    guard: Guard
    root: Path | None  # of its project, if it has one and that is here
    line: SavedLine | None  # None once the line has gone or been reworded

    @property
    def is_on(self) -> bool:
        return self.line is not None

    @property
    def is_elsewhere(self) -> bool:
        return bool(self.guard.project) and self.root is None


class Guarding:
    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        history: History,
        inbox: Inbox,
        connections: Connections,
    ) -> None:
        self._storage = storage
        self._connections = connections
        self._file = storage.guards
        self._memory = memory
        self._projects = memory.projects
        self._inbox = inbox
        self.evidence = Evidence(storage, memory.projects, history)
        self.stops = Stops(storage)

    def all(self) -> list[Standing]:
        """Raises if the file is broken."""
        self._file.store.require()
        return [self.standing(guard) for guard in self._file.all()]

    def holding_in(self, root: Path | None) -> list[Guard]:
        """Those for everywhere, and the project's, less any whose line went to a parted folder."""
        if root is None:
            return [guard for guard in self._file.all() if not guard.project]
        keys, main = self._projects.keys_of(root), self._projects.main_of(root)

        def is_its_own(guard: Guard) -> bool:
            has_line = find_line(guard.rule, root, self._memory) is not None
            return has_line or self.standing(guard).root in (main, None)

        listed = self._file.all()
        return [g for g in listed if not g.project or (g.project in keys and is_its_own(g))]

    def shown_in(self, root: Path | None) -> list[Guard]:
        """A project's copy of a line does not keep a guard for everywhere on."""
        holding = self.holding_in(root)
        return [g for g in holding if g.project or root is None or self.standing(g).is_on]

    def of_line(self, line: SavedLine) -> list[Guard]:
        holding = self.shown_in(line.destination.project)
        return [guard for guard in holding if wording(guard.rule) == wording(line.text)]

    def drafts(self, line: SavedLine) -> tuple[Guard, ...]:
        """A subfolder's line or a scoped rule holds only there, which no guard can say."""
        return () if isinstance(line.destination, ProjectFile) else drafts_for(line.text)

    def standing(self, guard: Guard) -> Standing:
        clones = self._projects.registrar.clones
        mains = (clones.by_path[main] for main in clones.project_mains.values())
        roots = [clone.path for clone in mains if guard.project in clones.keys_of(clone)]
        lines = {root: find_line(guard.rule, root, self._memory) for root in roots}
        root = next(filter(lines.get, roots), next(iter(roots), None))
        found = lines.get(root) if root else None
        if not guard.project:
            found = find_line(guard.rule, None, self._memory)
        line = found and SavedLine(found[1], self._memory.file_of(found[0]), found[0])
        return Standing(guard, root, line)

    def checked(self, guard: Guard) -> Guard:
        """As it would be stored. Raises if it could stop nothing."""
        guard.require_sound()
        command, write = guard.command.strip(), guard.write.strip()
        if command:
            named_command(guard)
        return replace(guard, rule=clean_line(guard.rule), command=command, write=write)

    def add(
        self, guard: Guard, root: Path | None, replacing: Guard | None = None, settling: str = ""
    ) -> Guard:
        """A rule that is not saved yet goes to About You, or to the project's Only me.

        `settling` is the id of a card that this answers.
        """
        guard = self.checked(guard)
        self._file.store.require()
        if root:
            self._projects.update(root)  # listed, so that its subfolders count as its own
            self._projects.note_use(root)
        if not find_line(guard.rule, root, self._memory):
            self._inbox.decisions.remember(guard.rule, OnlyMe(root) if root else ABOUT_YOU)
        # Its own repository's key, so that it stays with the folder if a joined project is parted.
        clones = self._projects.registrar.clones
        guard = replace(guard, project=clones.key_of(self._projects.clone_at(root)) if root else "")

        def change(listed: GuardList) -> GuardList:
            return GuardList((guard,)).merged(listed.without(replacing) if replacing else listed)

        def settle(step: int) -> None:
            self._inbox.store.decide(settling, "accepted", step)

        self._memory.change(guarded(guard), self._edit(change), settle if settling else None)
        if root:
            self._projects.registrar.name_in_memory_folder(guard.project)
        return guard

    def attach(self, guards: Sequence[Guard], line: SavedLine) -> None:
        """To the line that theirs was reworded into."""
        moved = tuple(replace(guard, rule=line.text) for guard in guards)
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
        self, guards: Iterable[Guard], root: Path | None, since: SavedLine | None = None
    ) -> int:
        """Past turns, or those after a line was saved."""
        calls = (call for guard in guards for call in self.evidence.past_calls(guard, root))
        turns = {call.turn: call.at for call in calls if not call.was_requested}
        if since is None:
            return len(turns)
        was_saved_by = partial(self._inbox.saved.was_saved_by, since)
        return len(turns) - bisect(sorted(turns.values()), False, key=was_saved_by)

    def gaps(self, guard: Guard, root: Path | None) -> list[Message]:
        """Where it will not hold as the person would expect."""
        wired = [status for status in self._connections.statuses() if status.wired]
        gaps = [] if wired else [Message("No agent is connected, so it stops nothing yet.")]
        for status in wired:
            agent = agent_named(status.agent)
            obstacle = agent.wiring_in(self._storage).obstacle(root)
            if status.needs_repair:
                gaps.append(
                    Message("Connect {agent} again, or it may not hold there.", agent=status.name)
                )
            elif cause := obstacle.advice if obstacle else status.detail:
                gaps.append(
                    Message("It does not hold in {agent}. {cause}", agent=status.name, cause=cause)
                )
            elif guard.ask and not agent.spec.can_ask:
                gaps.append(
                    Message(
                        "{agent} cannot ask you, so there it is always refused.", agent=status.name
                    )
                )
        return gaps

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
