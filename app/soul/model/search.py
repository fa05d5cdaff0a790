"""What the window's search and `soul search` show."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.instructions import NoteStore
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.history.catalog import Catalog, Hit
from soul.model.history.search.lookup import TextLookup
from soul.model.history.search.query import Query
from soul.model.history.search.relevance import Relevance, Snippet, snippet_of
from soul.model.memory.destinations import Destination, destinations_for
from soul.model.memory.markdown.outline import FRONT_MATTER, outline_of
from soul.model.memory.memory import Memory
from soul.model.memory.notes.stores import files_in

LINES_BEFORE, LINES_AFTER = 8, 30
_LINE_MARK = re.compile(r"^\s*(?:[-*+]|\d+[.)]|#+)\s+")


class FileRow(NamedTuple):
    place: Destination | NoteStore
    file: Path
    number: int  # from 0
    text: str


class LineHit(NamedTuple):
    line: FileRow
    snippet: Snippet


class Results(NamedTuple):
    query: Query
    lines: list[LineHit]
    turns: list[Hit]


class _File(NamedTuple):
    place: Destination | NoteStore
    path: Path
    text: str


class _Index:
    """The lines of some files. It is kept from one key to the next, until one of them changes."""

    def __init__(self, files: list[_File]) -> None:
        self.files = files
        self.lines = [
            FileRow(file.place, file.path, number, text)
            for file in files
            for number, text in enumerate(file.text.split("\n"))
            if text.strip()
        ]
        self.lookup = TextLookup(line.text for line in self.lines)


class Search:
    def __init__(self, memory: Memory, catalog: Catalog) -> None:
        self._memory = memory
        self._catalog = catalog
        self._index: _Index | None = None

    def find(
        self,
        text: str,
        project: Path | None = None,
        *,
        agent: str | None = None,
        since: float | None = None,
        limit: int = 30,
    ) -> Results:
        """Search, best first. Lines have no agent and no time, so those filters leave turns."""
        files, index = [] if agent or since else list(self._files(project)), self._index
        if index is None or index.files != files:
            index = self._index = _Index(files)
        # A word that either of them has is no typo in the other.
        query = Query([text], [index.lookup, self._catalog.lookup], unfinished=True)
        relevance = Relevance(query, index.lookup, len(index.lines))
        turns = self._catalog.hits(query, project, agent=agent, since=since, limit=limit)
        best = _best_lines(index.lines, relevance, is_answered=bool(turns))[:limit]
        return Results(query, [_hit(line, query) for line in best], turns)

    def around(self, line: FileRow) -> str:
        """The line with those that follow, and those before it back to its heading."""
        text = self._memory.read(line.file)
        heading = outline_of(text).heading_over(line.number)
        start = max(line.number - LINES_BEFORE, heading.lines.start if heading else 0)
        return "\n".join(text.split("\n")[start : line.number + LINES_AFTER])

    def _files(self, project: Path | None) -> Iterator[_File]:
        """Yield the files to search, passing over those that cannot be read."""
        memory = self._memory
        roots = [project] if project else [known.path for known in memory.projects.all()]
        places = destinations_for()
        for root in roots:
            with suppress(SoulError):
                places += memory.destinations_in(root)
        seen = set()
        for place in places:
            with suppress(SoulError):
                if (file := memory.file_of(place)) not in seen:
                    seen.add(file)
                    yield _File(place, file, memory.read(file))
        for store in memory.note_stores.for_projects(roots):
            yield from self._notes(store)

    def _notes(self, store: NoteStore) -> Iterator[_File]:
        with suppress(SoulError):
            for file in files_in(store):
                with suppress(SoulError):
                    text = mask_secrets(self._memory.read(file))
                    front = FRONT_MATTER.match(text)  # which would be found as often as the note
                    blank = "\n" * front[0].count("\n") if front else ""
                    yield _File(store, file, blank + text[front.end() if front else 0 :])


def _best_lines(lines: list[FileRow], relevance: Relevance, is_answered: bool) -> list[FileRow]:
    """Rank lines by the weight of the terms that they have, and then the shortest."""
    terms = {row: relevance.terms_in([row]) for row in set().union(*relevance.rows.values())}
    if not (is_answered or any(map(relevance.is_relevant, terms.values()))):
        return []
    rows = [row for row in terms if relevance.is_related(terms[row])]
    rows.sort(key=lambda row: (-relevance.weight_of(terms[row]), len(lines[row].text), row))
    return [lines[row] for row in rows]


def _hit(line: FileRow, query: Query) -> LineHit:
    words = _LINE_MARK.sub("", line.text)
    return LineHit(line, snippet_of([words], query, words))
