"""Joins projects and parts them again, each as one step of undo.

History, cards, references and settings belong to clones, so they follow by themselves. Only me is
one file for a project, so its lines have to be carried.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from soul.model.base.merge import union
from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import tag
from soul.model.history.recent import scope
from soul.model.history.search.indexing import readable
from soul.model.memory.destinations import OnlyMe
from soul.model.memory.markdown.insertion import insert_line, nest_under, nested_under, remove_line
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.memory import Memory
from soul.model.projects.clones import Clone
from soul.model.projects.questions import question_about
from soul.model.projects.registrar import LOOKALIKE_TOPICS
from soul.model.projects.repositories import Join, Joins
from soul.model.storage.database.connection import IN_LIST, as_list
from soul.model.storage.files.files import TextEdit
from soul.model.storage.storage import Storage

Edits = dict[Path, TextEdit]


class Joining:
    def __init__(self, storage: Storage, memory: Memory) -> None:
        self._storage = storage
        self._memory = memory
        self._projects = memory.projects
        self._registrar = memory.projects.registrar

    def join(self, root: Path, other: Path | None = None) -> Message:
        """Make the project at `root` part of another: by default, the one that it resembles."""
        for folder in filter(None, (root, other)):
            self._require_project(folder)
        question, key = self._projects.question(root), self._projects.keys_of(root)[0]
        if other:
            into, name = self._projects.keys_of(other)[0], self._projects.get(other).title
        elif question:
            into, name = question.key, question.name
        else:
            raise SoulError("{path} looks like no other project. Name the one to join.", path=root)
        if into == key:
            raise SoulError("{path} is part of {name} already.", path=root, name=name)
        label = Message("Joined {path} with {name}", path=self._short(root), name=name)
        kept = self._registrar.clones.project_mains.get(into)
        self._projects.make_main(kept if kept and kept.is_dir() else root)
        return self._change(label, self._joining(key, into), root)

    def part(self, root: Path) -> Message:
        """Make a folder a project of its own, or say that it is not the one that it resembles."""
        self._require_project(root)
        clones, clone = self._registrar.clones, self._projects.clone_at(root)
        key, project = clones.key_of(clone), clones.project_of(clone)
        others = [other for other in clones.in_project(project) if other.id != clone.id]
        joins = [join for join in clones.joins.joined if key in clones.joined_to(join.key)]
        if key != project:
            edits = self._unjoining([j for j in joins if clones.renamed(j.key) == key], clone)
        elif sharing := [other for other in others if clones.key_of(other) == key]:
            edits = self._parting(clone, sharing)
        elif joins:
            edits = self._unjoining(joins, clone)
        elif question_about(clone, clones):
            edits = self._saying(partial(_answering, ids=[clone.id]))
        else:
            raise SoulError("{path} is a project of its own already.", path=root)
        return self._change(Message("Kept {path} apart", path=self._short(root)), edits, root)

    def fetch_lines_left_behind(self) -> None:
        """Give a clone that has got a remote of its own the Only me lines that were saved in it."""
        clones = self._registrar.clones
        due = [clone for clone in clones.by_path.values() if clone.has_lines_to_fetch]
        for clone in due if self._storage.has_memory_folder else ():
            source, target = clones.project_with(clone.left[0]), clones.project_of(clone)
            self._claim_turns(clone, source)
            if source != target and (edits := self._carrying(source, {target: [clone.id]})):
                label = Message("Moved the Only me lines of {path}", path=self._short(clone.path))
                self._memory.change(label, edits)
            with self._registrar.surveying() as survey:
                survey.put(replace(survey.by_path[clone.path], has_lines_to_fetch=False))

    def _require_project(self, root: Path) -> None:
        if self._projects.root_of(str(root)) is None:
            raise SoulError("{path} is not in a project.", path=root)
        self._projects.recognise([root])

    def _joining(self, key: str, into: str) -> Edits:
        """Edits that join a project, and all that had joined it, directly to another."""
        clones, file_of = self._registrar.clones, self._registrar.private_file
        earlier = [j for j in clones.joins.joined if clones.renamed(j.into) == key]
        passed_on = {line for join in earlier for line in join.lines}
        brought = self._storage.read_memory(file_of(key)).text
        had = _checksums(self._storage.read_memory(file_of(into)).text)
        new = [Join(j.key, into, tuple(sorted({*j.lines} - had))) for j in earlier]
        new.append(Join(key, into, tuple(sorted(_checksums(brought) - had - passed_on))))

        def joined(said: Joins) -> Joins:
            return replace(said, joined=(*(j for j in said.joined if j not in earlier), *new))

        edits = self._saying(joined)
        if brought.strip():
            edits[file_of(into)] = partial(union, theirs=brought)
        if passed_on:
            edits[file_of(key)] = partial(_without_lines, lines=(), checksums=passed_on)
        return edits

    def _claim_turns(self, clone: Clone, project: str) -> None:
        """File under a clone the turns in its folder that format 2 filed under the main one."""
        database, own = self._storage.database, (clone.path, *clone.worktrees)
        others = [c.id for c in self._registrar.clones.in_project(project) if c.id != clone.id]
        condition, values = scope(others)
        rows = database.stream(f"SELECT * FROM turns WHERE {condition}", values)
        turns = (record.turn for record in map(readable, rows) if record)
        claimed = [(clone.id, t.id) for t in turns if any(map(Path(t.cwd).is_relative_to, own))]
        with database.transaction():
            database.execute_many("UPDATE turns SET project = ? WHERE id = ?", claimed)
            database.execute_many(
                "UPDATE OR IGNORE sources SET project = ? WHERE turn = ?", claimed
            )

    def _unjoining(self, joins: Collection[Join], clone: Clone) -> Edits:
        clones = self._registrar.clones
        project = clones.project_of(clone)
        own = clones.in_project(project)
        keys = (clones.renamed(join.key) for join in joins)
        ids = {key: [c.id for c in own if clones.key_of(c) == key] for key in keys}
        answered = [clone.id, *(one for some in ids.values() for one in some)]

        def without(said: Joins) -> Joins:
            left = tuple(join for join in said.joined if join not in joins)
            return _answering(replace(said, joined=left), answered)

        brought = {line for join in joins for line in join.lines}
        return self._carrying(project, ids, brought) | self._saying(without)

    def _parting(self, clone: Clone, sharing: list[Clone]) -> Edits:
        """Edits that part a clone from others with its remote, which keep the settings."""
        self._claim_turns(clone, self._registrar.clones.project_of(clone))
        with self._registrar.surveying() as survey:
            if survey.mains[survey.key_of(clone)] == clone.path:
                survey.make_main(max(sharing, key=lambda other: other.is_here).path)
            key = survey.own_key(clone.path, None)
            restrictions = survey.repository(survey.key_of(clone)).restrictions
            survey.change(key, restrictions)

        def parted(said: Joins) -> Joins:
            return _answering(replace(said, parted=said.parted | {clone.id: key}), [clone.id])

        return self._carrying(survey.project_of(clone), {key: [clone.id]}) | self._saying(parted)

    def _carrying(
        self, source: str, ids: dict[str, list[str]], brought: Collection[str] = ()
    ) -> Edits:
        """Edits that move the lines saved in some clones to the Only me of each one's key.

        Lines that were `brought` by a join are only removed, as the other file still has them.
        """
        file = self._registrar.private_file(source)
        text = self._storage.read_memory(file).text
        outline, edits, moved = Outline(text), Edits(), list[str]()
        for key, own in ids.items():
            saved = self._saved_in(own)
            if items := [item for item in outline.items if mask_secrets(item.text) in saved]:
                headings = (outline.heading_over(item.lines.start) for item in items)
                lines = [
                    (item.text, heading.title if heading else "", nested_under(text, item.text))
                    for item, heading in zip(items, headings, strict=True)
                ]
                edits[self._registrar.private_file(key)] = partial(_with_lines, lines=lines)
                moved += (item.text for item in items)
        if moved or brought:
            edits[file] = partial(_without_lines, lines=moved, checksums=brought)
        return edits

    def _saved_in(self, ids: Iterable[str]) -> set[str]:
        """The Only me lines that Soul saved from these clones, in each wording that they had."""
        keys = as_list(OnlyMe(Path(clone_id)).key for clone_id in ids)
        saved = f"kind IN ('saved', 'moved') AND by_you AND destination {IN_LIST}"
        events = self._memory.stories.events(
            f"line IN (SELECT line FROM line_events WHERE {saved})", keys
        )
        return {event.text for event in events}

    def _saying(self, change: Callable[[Joins], Joins]) -> Edits:
        return {self._registrar.joins.path: self._registrar.joins.as_edit(change)}

    def _change(self, label: Message, edits: Edits, root: Path) -> Message:
        self._memory.change(label, edits)
        for topic in LOOKALIKE_TOPICS:
            self._storage.notices.clear(topic + self._projects.clone_at(root).id)
        self._projects.note_use(root)
        return label

    def _short(self, path: Path) -> str:
        return self._storage.locations.shorten(path)


def _answering(joins: Joins, ids: Iterable[str]) -> Joins:
    return replace(joins, answered=tuple(dict.fromkeys((*joins.answered, *ids))))


def _checksum(line: str) -> str:
    return tag("line", line.rstrip())


def _checksums(text: str) -> set[str]:
    return {_checksum(line) for line in text.split("\n") if line.strip()}


def _with_lines(text: str, lines: Iterable[tuple[str, str, str]]) -> str:
    """Add each line under its heading, with what is nested under it, unless it is there."""
    for line, heading, nested in lines:
        if line not in (item.text for item in Outline(text).items):
            text = nest_under(insert_line(text, line, heading), line, nested)
    return text


def _without_lines(text: str, lines: Iterable[str], checksums: Collection[str]) -> str:
    for line in lines:
        if line in (item.text for item in Outline(text).items):
            text = remove_line(text, line)
    return "\n".join(line for line in text.split("\n") if _checksum(line) not in checksums)
