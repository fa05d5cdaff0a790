"""Gives each line a lasting id, and keeps what has happened to it.

A line's latest event says where it stands and how it reads. Soul stores the events of its own
changes with the change. Those of other programs are found by comparing a file with the events.
"""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import astuple, replace

from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder, modified_at
from soul.model.base.records import Record
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, short_id, wording
from soul.model.memory.destinations import Destination, Places
from soul.model.memory.line import Line, lines_of, pair_equals, pair_rewordings
from soul.model.storage.database.connection import IN_LIST, as_list
from soul.model.storage.storage import Storage

# A line that leaves one file and enters another within this time has moved.
MOVE_SECONDS = 3600
UNPLACED = "?"  # for what a line stands under, until its file has been read
IS_LATEST = "at = (SELECT max(at) FROM line_events WHERE line = e.line)"

# A line is found if it was there when Soul first read its file, and saved if Soul added it.
Happening = Literal["found", "added", "saved", "reworded", "moved", "removed"]


class LineEvent(Record, frozen=True):
    """A row of `line_events`, and of an export. It has the line as it was afterwards, masked."""

    line: str
    at: float
    kind: Happening
    destination: str  # its stored key; empty where an older format did not say
    text: str
    above: str = UNPLACED
    by_you: bool = False  # in Soul, and not through another program
    candidate: str = ""  # the card that it was saved from, which knows the session


class Story(NamedTuple):
    events: Sequence[LineEvent]  # oldest first

    @property
    def origin(self) -> LineEvent | None:
        """The event of its saving, unless it came into memory some other way."""
        return next((event for event in self.events if event.kind == "saved"), None)


class Stories:
    def __init__(self, storage: Storage, places: Places, read: Callable[[Path], str]) -> None:
        self._storage = storage
        self._database = storage.database
        self._places = places
        self._read = read

    def lines_in(self, destination: Destination) -> list[Line]:
        """Read a file's lines with their ids, and store what others have done to it."""
        lines, news = self._compare(destination)
        if news and self._is_main(destination):
            with self._database.transaction():
                # A change of Soul's own has its events before it has written its files.
                sql = "SELECT 1 FROM changes WHERE state IN ('started', 'undoing')"
                if not self._database.value(sql):
                    self._store(news := self._compare(destination)[1])
                    for source in self._possible_sources(news):
                        with suppress(SoulError):
                            self._store(self._compare(source)[1])
                    lines = self._compare(destination)[0]
        return lines

    def of(self, line: Line) -> Story:
        """The story of the line with these words that now stands nearest to its place."""
        alike = (other for other in self.lines_in(line.destination) if other.text == line.text)
        found = min(alike, key=lambda other: abs(other.rows.start - line.rows.start), default=None)
        return self.by_id(found.id if found else "")

    def by_id(self, line: str) -> Story:
        return Story(self.events("line = ?", line))

    def that_read(self, text: str, destinations: Iterable[Destination]) -> list[Story]:
        """The stories of the lines that have ever had this wording in one of these places."""
        keys = [key for place in destinations for key in self._places.stored_keys(place)]
        events, words = self.events(f"destination {IN_LIST}", as_list(keys)), _wording(text)
        return [*map(self.by_id, {e.line for e in events if wording(e.text) == words})]

    def presence_of(self, line: Line) -> Callable[[float], bool]:
        """A test of whether the line was certainly in memory at some moment."""
        story = self.of(line)

        def was_there(moment: float) -> bool:
            if first := story.origin:
                return first.at < moment
            if story.events and story.events[0].at < moment:
                return True
            with suppress(OSError):
                earlier = (v for v in self._storage.versions.of(line.file) if v.saved_at < moment)
                if version := next(earlier, None):
                    return line.text in one_line(version.read().text)
            return False

        return was_there

    def new_id(self, text: str, twins: Counter[str]) -> str:
        """Make an id from the wording, so that machines tend to agree.

        `twins` counts the ids that have been made for each wording and are not yet stored.
        """
        words = _wording(text)
        while True:
            line = short_id(f"{twins[words]} {words}")
            twins[words] += 1
            if not self.by_id(line).events:
                return line

    def add(self, event: LineEvent, change: int | None = None) -> None:
        """Store an event as its line's latest. Undoing the `change` deletes it."""
        last = self._database.value("SELECT max(at) FROM line_events WHERE line = ?", (event.line,))
        self.insert(replace(event, at=max(event.at, (last or 0) + 1e-5)), change)

    def keep_moves(self) -> None:
        """Let finished moves outlast an undo, which then shows as a move back, for guards too."""
        self._database.execute(
            "UPDATE line_events SET change = NULL WHERE kind = 'moved' "
            "AND change IN (SELECT id FROM changes WHERE state = 'done')"
        )

    def insert(self, event: LineEvent, change: int | None = None) -> int:
        """Store an event at its own time, and give 0 if it is there already."""
        masked = replace(event, text=mask_secrets(event.text), above=mask_secrets(event.above))
        sql = "INSERT OR IGNORE INTO line_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return self._database.execute(sql, (*astuple(masked), change)).rowcount

    def events(self, condition: str = "1", *values: object) -> list[LineEvent]:
        sql = f"SELECT * FROM line_events e WHERE {condition} ORDER BY at, line"
        rows = self._database.rows(sql, values)
        return [replace(LineEvent(*row[:-1]), by_you=bool(row["by_you"])) for row in rows]

    def _compare(self, destination: Destination) -> tuple[list[Line], list[LineEvent]]:
        """Match the file's lines with the stored ones. Give them, and the events that are new."""
        file, keys = destination.file(self._places), self._places.stored_keys(destination)
        known = self.events(f"destination {IN_LIST} AND {IS_LATEST}", as_list(keys))
        present = [event for event in known if event.kind != "removed"]
        if destination.project and not is_folder(destination.project):
            return [], []  # a file on a drive that is away has lost no line
        lines = lines_of(self._read(file), file, destination)
        masked, at = _masked(lines, present), modified_at(file, self._storage.clock())
        pairs = pair_equals(present, masked)

        def unpaired() -> dict[int, Line]:
            return {number: line for number, line in masked.items() if number not in pairs}

        def left(events: Iterable[LineEvent]) -> list[LineEvent]:
            taken = {event.line for event in pairs.values()}
            return [event for event in events if event.line not in taken]

        if unpaired():
            pairs |= pair_equals(left(known), unpaired())
            pairs |= pair_equals(left(self._arriving(at)), unpaired())
            recent = (e for e in known if e.kind != "removed" or at - e.at < MOVE_SECONDS)
            pairs |= pair_rewordings(left(recent), unpaired())
        news = [replace(event, kind="removed") for event in left(present)]
        ids, twins = {number: event.line for number, event in pairs.items()}, Counter[str]()
        is_settled = all(event.destination in keys for event in pairs.values()) and not unpaired()
        here = "" if is_settled else self._places.stored_key(destination)
        for number, line in masked.items():
            if number not in ids:
                ids[number] = self.new_id(line.text, twins)
                kind: Happening = "added" if known else "found"
                news.append(LineEvent(ids[number], at, kind, here, line.text, line.above))
            elif event := _successor(pairs[number], line, here, keys):
                news.append(event)
        by_you = bool(news) and self._storage.versions.is_souls(self._storage.files.read(file))
        return (
            [dataclasses.replace(line, id=ids[number]) for number, line in enumerate(lines)],
            [replace(event, at=at, by_you=by_you, candidate="") for event in news],
        )

    def _arriving(self, at: float) -> list[LineEvent]:
        """The lines that may have been moved into a file that was written at this time."""
        return self.events(
            f"{IS_LATEST} AND (destination = '' OR kind = 'removed' AND abs(at - ?1) < ?2 "
            "AND ?1 >= (SELECT min(at) FROM line_events WHERE line = e.line))",
            at,
            MOVE_SECONDS,
        )

    def _possible_sources(self, news: Iterable[LineEvent]) -> set[Destination]:
        """The other files that had one of the new lines, and may have lost it meanwhile."""
        new = [event for event in news if event.kind in ("found", "added")]
        words, is_told = {wording(event.text) for event in new}, "kind NOT IN ('found', 'removed')"
        others = (
            self.events(
                f"{is_told} AND destination NOT IN ('', ?) AND {IS_LATEST}", new[0].destination
            )
            if new
            else []
        )
        keys = {event.destination for event in others if wording(event.text) in words}
        return {*map(self._places.stored_at, keys)}

    def _store(self, news: Iterable[LineEvent]) -> None:
        copies: dict[str, list[LineEvent]] | None = None
        for event in news:
            if event.kind == "moved" and self._note_place(event):
                continue
            if event.kind == "removed":
                copies = self._new_lines_by_wording(event.at) if copies is None else copies
                event = self._as_move(event, copies.get(wording(event.text), []))
            self.add(event)

    def _note_place(self, event: LineEvent) -> bool:
        """Complete an event of Soul's own, which was stored before the line had its place."""
        sql = (
            "UPDATE line_events AS e SET above = ?1, destination = ?2 "
            f"WHERE line = ?3 AND above = ?4 AND destination IN ('', ?2) AND {IS_LATEST}"
        )
        values = (event.above, event.destination, event.line, UNPLACED)
        return bool(self._database.execute(sql, values).rowcount)

    def _new_lines_by_wording(self, at: float) -> dict[str, list[LineEvent]]:
        found: dict[str, list[LineEvent]] = {}
        is_new = f"kind IN ('found', 'added') AND abs(at - ?) < ? AND {IS_LATEST}"
        for event in self.events(is_new, at, MOVE_SECONDS):
            found.setdefault(wording(event.text), []).append(event)
        return found

    def _as_move(self, removal: LineEvent, copies: list[LineEvent]) -> LineEvent:
        """Turn a removal into a move, if the line was pasted into another file before."""
        since = self.by_id(removal.line).events[0].at
        for copy in copies:
            if copy.destination != removal.destination and copy.at >= since:
                copies.remove(copy)
                self._database.execute("DELETE FROM line_events WHERE line = ?", (copy.line,))
                return replace(copy, line=removal.line, at=removal.at, kind="moved")
        return removal

    def _is_main(self, destination: Destination) -> bool:
        """Whether a file is the main checkout's. Another's lines are only matched with those."""
        root = destination.project
        return destination.is_personal or (root and self._places.projects.main_of(root)) == root


def _successor(last: LineEvent, line: Line, here: str, keys: list[str]) -> LineEvent | None:
    """The event that makes `line` of what its last event says, if they differ."""
    now = replace(last, text=line.text, above=line.above)
    if last.destination not in keys:
        return replace(now, kind="moved", destination=here)
    if last.kind == "removed":
        return replace(now, kind="added")
    if last.text != line.text:
        return replace(now, kind="reworded")
    return replace(now, kind="moved") if last.above != line.above else None


def _masked(lines: Sequence[Line], known: Iterable[LineEvent]) -> dict[int, Line]:
    """The lines by number, as they would be stored. Masking is slow, so stored texts skip it."""
    clean = {text for event in known for text in (event.text, event.above)}
    return {
        number: line
        if line.text in clean and line.above in clean
        else dataclasses.replace(line, text=mask_secrets(line.text), above=mask_secrets(line.above))
        for number, line in enumerate(lines)
    }


def _wording(text: str) -> str:
    return wording(mask_secrets(text))
