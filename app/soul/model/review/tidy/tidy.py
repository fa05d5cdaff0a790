"""Hands out a project's memory files, and makes cards of the edits that hold."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from soul.model.agents.spec import Cap
from soul.model.base.arguments import Json
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import estimate_tokens, one_line, short_id, shortened
from soul.model.guards.guards import Guards
from soul.model.guards.matching import is_among
from soul.model.guards.notes import Annotator
from soul.model.guards.store import Guard
from soul.model.inbox.candidate import Candidate, Finding, Source
from soul.model.inbox.edits import name_in
from soul.model.inbox.inbox import Inbox
from soul.model.inbox.kinds import MemoryEdit
from soul.model.memory import scoped_files
from soul.model.memory.checks.checker import Checker
from soul.model.memory.destinations import ProjectMemory, destinations_for
from soul.model.memory.line import lines_of
from soul.model.memory.markdown.outline import outline_of
from soul.model.memory.memory import Memory
from soul.model.memory.notes.stores import files_in
from soul.model.memory.passages import masked_rows
from soul.model.memory.sharing import sharing_of
from soul.model.review.messages import compact
from soul.model.review.tidy.checks import Reviewed, overlap, passages_of, require_no_links_across
from soul.model.review.tidy.evidence import Repository
from soul.model.review.tidy.proposals import ProposedEdit
from soul.model.review.tidy.task import TIDY_TASK
from soul.model.review.verdicts import Refused, Taken
from soul.model.storage.storage import Storage

MOST_EDITS = 12  # for one file
LONGEST_REASON = 300
LONGEST_LINE = 2_000
MOST_FACTS = 12
SCOPED_ROOM = 9_500  # characters that every agent takes beside a call


class Progress(Struct, frozen=True):
    """How far tidying has come. The files' lines are counted one after another."""

    files: dict[str, int]  # with the number of their lines at the start
    read: int = 0
    reach: int = 0  # of the last batch
    batches: tuple[int, ...] = ()

    @property
    def lines(self) -> int:
        return sum(self.files.values())

    def handed_out(self, reach: int, new_number: Callable[[], int]) -> Self:
        is_same = self.reach == reach > self.read
        return (
            self if is_same else replace(self, reach=reach, batches=(*self.batches, new_number()))
        )

    def answered(self, batch: int) -> Self:
        return replace(self, read=self.reach) if batch == self.batches[-1] else self

    def finished(self) -> Self:
        return replace(self, read=self.lines)


class Tidy:
    def __init__(
        self, storage: Storage, memory: Memory, inbox: Inbox, checker: Checker, guards: Guards
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._inbox = inbox
        self._checker = checker
        self._guards = guards

    def begin(self, root: Path) -> Progress:
        self._memory.projects.recognise([root])
        if not (files := self._files(root)):
            raise SoulError("There is no memory to tidy in {path}.", path=root)
        return Progress({name: len(_lines(file)) for name, file in files.items()})

    def batch(self, root: Path, progress: Progress, room: Cap) -> tuple[list[Json], int]:
        """Give the lines after those that were read, as many as fit, and how far they reach."""
        files, given = self._files(root), list[Json]()
        left, reach = room.limit - room.measure(compact(TIDY_TASK)) - 100, 0
        for name, count in progress.files.items():
            start, reach = max(0, progress.read - reach), reach + count
            if start >= count or name not in files:
                continue
            entry = self._about(files[name], root) if not start else {"file": name, "goes on": True}
            rows, left = list[list[object]](), left - room.measure(compact(entry)) - 12
            for number, line in list(enumerate(_lines(files[name]), 1))[start:]:
                left -= room.measure(compact(row := [number, shortened(line, LONGEST_LINE)])) + 1
                if left < 0 and (rows or given) and number <= count:
                    return given + [entry | {"lines": rows}] * bool(
                        rows
                    ), reach - count + number - 1
                rows.append(row)
            given.append(entry | {"lines": rows})
        return given, reach

    def take(
        self,
        root: Path,
        progress: Progress,
        edits: Sequence[ProposedEdit],
        reviewer: str,
        earlier: Collection[str],
    ) -> tuple[list[Taken], list[Refused]]:
        """Make a card of each edit that holds. `earlier` are this review's cards so far."""
        files = {name: file for name, file in self._files(root).items() if name in progress.files}
        repository = Repository(root, self._storage.files, [file.key for file in files.values()])
        taken, refused = list[Taken](), list[Refused]()
        for edit in edits:
            reason = shortened(one_line(edit.reason), LONGEST_REASON)
            try:
                if not reason:
                    raise SoulError("An edit needs a reason.")
                kind = self._checked(edit, root, files, repository, reviewer)
                taken.append(
                    self._offer(kind, reason, root, {*earlier, *(card.id for card in taken)})
                )
            except SoulError as error:
                refused.append(Refused(reason, str(error)))
        return taken, refused

    def switch_on(self, card: Candidate) -> Guard:
        """Switch on the guard that a card proposes. Only the person's own command leads here."""
        if not (isinstance(card.kind, MemoryEdit) and card.kind.guard):
            raise SoulError("That card proposes no guard.")
        line = self._inbox.edits.line_of(card)
        return self._guards.add(
            replace(card.kind.guard, rule=line.text),
            line.destination.project,
            record=lambda change: self._inbox.store.decide(card.id, "accepted", change),
        )

    def _files(self, root: Path) -> dict[str, Reviewed]:
        """List the project's files, the person's own and the agents' notes on this project."""
        memory, stores = self._memory, self._memory.note_stores
        places = [*memory.destinations_in(root), *destinations_for()]
        paths = {memory.file_of(place): place for place in places}
        notes: list[Path] = []
        for store in stores.of(root, stores.agents()):
            with suppress(SoulError):
                notes += files_in(store)
        found = {}
        for path in (*paths, *notes):
            with suppress(SoulError):
                if (text := memory.read(path)).strip():
                    place, key = paths.get(path), name_in(root, path)
                    name = (
                        key if path.is_relative_to(root) else self._storage.locations.shorten(path)
                    )
                    is_shared = (
                        bool(place and not place.is_personal)
                        and ".local" not in path.suffixes
                        and sharing_of(path) != "ignored"
                    )
                    found[name] = Reviewed(name, path, key, text, place, is_shared)
        return found

    def _about(self, file: Reviewed, root: Path) -> Json:
        owner = "team" if file.is_shared else "user" if file.destination else "an agent's note"
        facts = [shortened(mask_secrets(fact), LONGEST_REASON) for fact in self._facts(file, root)]
        return {
            "file": file.name,
            "owner": owner,
            "tokens": estimate_tokens(file.text),
            "facts": facts[:MOST_FACTS],
        }

    def _facts(self, file: Reviewed, root: Path) -> Iterator[str]:
        for problem in self._checker.check_file(file.path, root):
            if not problem.is_dismissed:
                yield f"Line {problem.line}: {problem.message}"
        if file.destination:
            for note in (
                Annotator(self._guards, file.text, file.path, file.destination).notes().lines
            ):
                if words := [*["Guarded"] * bool(note.guards), *map(str, note.counts)]:
                    yield f"Line {note.line.rows.start + 1}: {'. '.join(words)}"

    def _checked(
        self,
        edit: ProposedEdit,
        root: Path,
        files: dict[str, Reviewed],
        repository: Repository,
        reviewer: str,
    ) -> MemoryEdit:
        places = tuple(passages_of(edit, files))
        checked = tuple(str(repository.confirm(evidence)) for evidence in edit.evidence)
        kind, file = MemoryEdit(edit.action, places, reviewer, checked), files[edit.places[0].file]
        if edit.action == "move":
            return self._as_move(kind, edit.paths, file, root, repository)
        return self._as_guard(kind, edit, file) if edit.action == "guard" else kind

    def _as_move(
        self,
        kind: MemoryEdit,
        paths: Sequence[str],
        file: Reviewed,
        root: Path,
        repository: Repository,
    ) -> MemoryEdit:
        place, globs = kind.places[0], tuple(filter(None, map(one_line, paths)))
        if not file.is_shared or file.path.parent not in (root, root / ".claude", root / ".github"):
            raise SoulError("Only a section of a team file at the project's top can move.")
        is_inside = all(not re.search(r"^[/~]|\.\.|`", glob) for glob in globs)
        if not (
            is_inside and any(is_among(root / name, globs, root, root) for name in repository.names)
        ):
            raise SoulError("A move needs paths that match some of the project's files.")
        if len(place.old) > SCOPED_ROOM:
            raise SoulError(
                "Some agents would get only the start of so long a file. Move smaller sections."
            )
        require_no_links_across(place, file.text)
        heading = outline_of(file.text).heading_over(place.first - 1)
        taken = {
            card.kind.target
            for card in self._inbox.pending(root)
            if isinstance(card.kind, MemoryEdit) and card.kind.places[0].old != place.old
        }
        target = scoped_files.new_scoped_file(root, heading.title if heading else "", taken)
        scoped_files.require_movable(place.old, file.path, root / target.name)
        pointed = replace(place, new=f"- {scoped_files.pointer_to(target, globs)}")
        return replace(kind, places=(pointed,), paths=globs, target=target.name)

    def _as_guard(self, kind: MemoryEdit, edit: ProposedEdit, file: Reviewed) -> MemoryEdit:
        place, row = file.destination, kind.places[0].first - 1
        lines = lines_of(file.text, file.path, place) if place else ()
        if not (line := next((line for line in lines if row in line.rows), None)):
            raise SoulError("A guard needs an item or a paragraph of the team's or the user's.")
        drafts = (
            [Guard(line.text, **asdict(edit.guard))] if edit.guard else self._guards.drafts(line)
        )
        if not drafts:
            raise SoulError("Say in guard what it should stop.")
        if self._guards.of_line(line):
            raise SoulError("That line is guarded already.")
        guard = self._guards.checked(drafts[0])
        slips = len(self._guards.evidence.past_calls(guard, line.destination.project))
        return replace(kind, guard=replace(guard, rule=mask_secrets(guard.rule)), slips=slips)

    def _offer(self, kind: MemoryEdit, reason: str, root: Path, ours: Collection[str]) -> Taken:
        """Make the card, unless it is one too many or cannot be accepted beside another."""
        identity = compact(
            [str(root), kind.action, [(p.file, p.old, p.new, p.marks) for p in kind.places]]
        )
        card, name = short_id(f"{kind.name}\n{identity}"), kind.places[0].file
        pending = (c for c in self._inbox.pending(root, "suggested") if c.id != card)
        others = {c.id: c.kind for c in pending if isinstance(c.kind, MemoryEdit)}
        decided = (self._inbox.store.record(one) for one in {*ours} - {card, *others})
        counted = [
            *others.values(),
            *(r.kind for r in decided if r and isinstance(r.kind, MemoryEdit)),
        ]
        if sum(other.places[0].file == name for other in counted) >= MOST_EDITS:
            raise SoulError(
                "{file} has {count} edits already.", file=Path(name).name, count=MOST_EDITS
            )
        if any(_clash(kind, other) for other in others.values()):
            raise SoulError("It overlaps another edit. One may only lie wholly inside a move.")
        source = Source(kind.reviewer, "", self._storage.clock(), project=root, headless=True)
        self._inbox.store.reopen_accepted(card)  # its lines are as they were before
        self._inbox.collector.add(
            Finding(kind, reason, ProjectMemory(root), "suggested", source, identity=identity)
        )
        return Taken(card, reason, self._inbox.store.status(card) or "suggested")


def _lines(file: Reviewed) -> Sequence[str]:
    rows = masked_rows(file.text)
    return rows[:-1] if not rows[-1] else rows


def _clash(one: MemoryEdit, other: MemoryEdit) -> bool:
    if not (one.changes_text and other.changes_text):
        return False
    inner, outer = sorted((one, other), key=lambda edit: edit.action == "move")
    may_nest = outer.action == "move" and inner.action != "move"
    pairs = ((a, b) for a in inner.places for b in outer.places if overlap(a, b))
    return any(not (may_nest and a.lies_in(b)) and (a.new, b.new) != (None, None) for a, b in pairs)
