"""Who changed a line and what came before, from Soul's record, git and the sessions."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.formats.markdown import blank_block
from soul.model.base.messages import SoulError
from soul.model.base.paths import real_path
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import short_id
from soul.model.changes.authors import Writer
from soul.model.changes.changes import Change, with_turn
from soul.model.changes.delta import Delta, key_of, statements_of
from soul.model.changes.edits import UNKNOWN, YOU, Author, Edit, EditLog
from soul.model.changes.git_moves import LOG_OPTIONS
from soul.model.changes.recorder import stretches
from soul.model.changes.watch import stored_watches
from soul.model.history.history import History
from soul.model.memory.line import lines_of
from soul.model.memory.memory import Memory
from soul.model.memory.stories import Story
from soul.model.projects.git import ask_git
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.storage import Storage

MOST_COMMITS, MOST_LOGS_READ = 20, 3
COMMIT = re.compile(r"\0(\w+)\t(\d+)\t(.*)\n([^\0]*)")


class LineStories:
    def __init__(self, storage: Storage, memory: Memory, history: History) -> None:
        self._storage = storage
        self._memory = memory
        self._history = history
        self._log = EditLog(storage)

    def of(
        self, file: Path, row: int, project: Path | None, text: str | None = None
    ) -> list[Change]:
        """Tell the story of the line on a row of the file, or of `text`, newest first."""
        text = blank_block(self._storage.files.read(file).text if text is None else text)
        line = next((one.text for one in statements_of(text) if row in one.rows), None)
        if line is None:
            raise SoulError("{path} has no text on line {line}.", path=file, line=row + 1)
        line, story = mask_secrets(line), self._stored_story(file, row, project, text)
        told = list(_following(line, self._recorded(file, story)))
        wordings = [line, *(old for edit in told for old in edit.delta.removed)]
        is_older = not told or told[-1].delta.removed  # than Soul's record
        has_pull = any(edit.author.commit for edit in told)
        commits = _history(file, wordings) if is_older or has_pull else []
        # A pull is recorded under its newest commit, which may not be this line's.
        told = [
            next(_following(edit.delta.added[0], commits), edit) if edit.author.commit else edit
            for edit in told
        ]
        if is_older or has_pull:
            oldest = next(iter(told[-1].delta.removed), "") if told else line
            told += self._saving(file, story, oldest) or _following(oldest, commits)
        told = told or self._written_in_a_session(file, project, line)
        return [self._as_change(edit, project) for edit in told]

    def authors_of_versions(self, file: Path) -> dict[float, list[Author]]:
        """Name those who made each of a file's versions, by when that was saved."""
        authors: dict[float, list[Author]] = {}
        for edit in (stored.edit for stored in self._log.of([file])):
            author = with_turn(edit.author, self._history.catalog_for_agents)[0]
            authors.setdefault(edit.version, []).append(author)
        return authors

    def _stored_story(self, file: Path, row: int, project: Path | None, text: str) -> Story:
        """The events of a line in a place where Soul saves lines. They follow it between files."""
        place = self._memory.destination_of(file, project)
        lines = lines_of(text, file, place) if place.project in (None, project) else ()
        return next((self._memory.stories.of(one) for one in lines if row in one.rows), Story([]))

    def _recorded(self, file: Path, story: Story) -> list[Edit]:
        """List the edits of the files that a line has been in, newest first."""
        places = self._memory.places
        keys = {event.destination for event in story.events if event.destination}
        files = {file, real_path(file), *(places.stored_at(key).file(places) for key in keys)}
        edits = [stored.edit for stored in self._log.of(files)]
        looked = (w.files.get(str(file)) for w in stored_watches(self._storage.database).values())
        if since := next(filter(None, looked), None):  # and those since the last look
            with suppress(FileNotFoundError):  # typing has replaced a version meanwhile
                for before, after, at, origin in stretches(self._storage.versions.of(file), since):
                    author = UNKNOWN if origin == "outside" else YOU
                    edits.append(Edit(file, None, at, author, Delta.between(before, after)))
        return edits[::-1]

    def _saving(self, file: Path, story: Story, line: str) -> list[Edit]:
        first = story.origin
        if first and key_of(first.text) == key_of(line):
            return [Edit(file, None, first.at, YOU, Delta((first.text,)))]
        return []

    def _written_in_a_session(self, file: Path, project: Path | None, line: str) -> list[Edit]:
        """Find the first turn that wrote a line. An edit that only kept it replaced it too."""
        turns = self._history.traces.writers_of(project).get(str(file), [])
        records = self._history.store.readable(turns[-MOST_LOGS_READ:]).values()
        for record in sorted(records, key=lambda record: record.turn.started):
            writer = Writer(record, file, self._storage.locations.home)
            if writer.has_written(line):
                edit = Edit(file, project, record.turn.ended, writer.author, Delta((line,)))
                return [] if writer.has_replaced(line) else [edit]
        return []

    def _as_change(self, edit: Edit, project: Path | None) -> Change:
        author, turn = with_turn(edit.author, self._history.catalog_for_agents)
        identity = short_id(f"{edit.subject}\n{edit.at}\n{edit.delta}")
        return Change(
            identity, edit.project or project, edit.subject, edit.at, edit.delta, author, turn
        )


def _following(line: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Follow a line back through edits, newest first, each cut down to that line."""
    for edit in edits:
        if own := next((text for text in edit.delta.added if key_of(text) == key_of(line)), None):
            earlier = [old for old, new in edit.delta.rewordings().items() if new == own]
            yield replace(edit, delta=Delta((own,), tuple(earlier)))
            line = next(iter(earlier), line)  # one that was only added may have been moved


def _history(file: Path, wordings: list[str]) -> list[Edit]:
    """List the commits that touched a line, of whose wordings any may be the committed one."""
    file = real_path(file)
    head = (ask_git(file.parent, "rev-parse", "--verify", "HEAD") or "").strip()
    return next(filter(None, (_commits(file, head, line) for line in wordings if head)), [])


@lru_cache(maxsize=64)
def _commits(file: Path, head: str, line: str) -> list[Edit]:
    """List the commits that touched a line, newest first."""
    raw = ask_git(file.parent, "cat-file", "blob", f"{head}:./{file.name}") or ""
    committed = statements_of(TextFile.decode(file, os.fsencode(raw)).text)
    found = next((one for one in committed if key_of(mask_secrets(one.text)) == key_of(line)), None)
    if found is None:
        return []
    log = ask_git(
        *(file.parent, "log", LOG_OPTIONS[0], "--no-color", "--no-ext-diff", "--no-textconv"),
        *(f"-{MOST_COMMITS}", "--format=%x00%H%x09%at%x09%an"),
        *(f"-L{found.rows.start + 1},{found.rows.stop}:{file.name}", head),
    )
    text = os.fsencode(log or "").decode("utf-8", "replace").replace("\r", "").replace("\ufeff", "")
    return [
        Edit(file, None, float(at), Author("commit", commit=commit, author=name), _delta_of(patch))
        for commit, at, name, patch in COMMIT.findall(text)
    ]


def _delta_of(patch: str) -> Delta:
    rows = patch.partition("\n@@")[2].split("\n")[1:]
    before, after = (
        "\n".join(row[1:].lstrip() for row in rows if row.startswith((" ", sign))) for sign in "-+"
    )
    return Delta.between(before, after)
