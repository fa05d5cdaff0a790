"""The rows of the overlay's list: commands, memory lines and sessions."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.language import counted, tr
from soul.gui.kit.picker import matching
from soul.gui.kit.rows import Row, captioned
from soul.model.agents.instructions import NoteStore
from soul.model.agents.registry import agent_name
from soul.model.history.catalog import Hit
from soul.model.history.search.query import Query
from soul.model.history.turns import StoredTurn
from soul.model.search import LineHit

MOST_TURNS, MOST_LINES, MOST_COMMANDS, MOST_RECENT = 60, 5, 5, 8


class Filters(NamedTuple):
    project: Path | None
    agent: str | None
    since: float | None


class Results(NamedTuple):
    rows: list[Row]  # whose values are a QAction, a Line or a StoredTurn
    query: Query | None = None


def command_rows(window: QWidget) -> list[Row]:
    """List the window's commands, whether a menu has them or not."""
    rows = []
    for action in window.actions():
        title, _, keys = action.text().replace("&&", "&").partition("\t")
        if title != tr("Search") and action.isEnabled():
            keys = keys or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            rows.append(Row(action, title, aside=keys))
    return rows


def find(app: App, text: str, filters: Filters, commands: list[Row]) -> Results:
    """Search, on the reads thread. No text gives the latest sessions and every command."""
    if not text.strip():
        recent = captioned(tr("Recent sessions"), list(_recent(app, filters)))
        return Results(recent + captioned(tr("Commands"), commands))
    project, agent, since = filters
    found = app.soul.search.find(text, project, agent=agent, since=since, limit=MOST_TURNS)
    rows = captioned(tr("Commands"), matching(text.strip(), commands)[:MOST_COMMANDS])
    # With no session to make room for, every line is listed.
    lines = found.lines[:MOST_LINES] if found.turns else found.lines
    rows += captioned(tr("Memory"), [_line_row(app, hit) for hit in lines])
    rows += captioned(tr("Sessions"), _session_rows(app, found.turns))
    return Results(rows, found.query)


def describe(app: App, turn: StoredTurn, *more: str) -> str:
    place = app.project_name(Path(turn.project)) if turn.project else ""
    return " · ".join(filter(None, [place, agent_name(turn.agent), *more]))


def _recent(app: App, filters: Filters) -> Iterator[Row]:
    catalog = app.soul.history.catalog
    for session in catalog.sessions(filters.project, agent=filters.agent, limit=MOST_RECENT):
        if session.last_active >= (filters.since or 0):
            for last in catalog.turns(agent=session.agent, session=session.id, limit=1):
                yield Row(last, session.title, describe(app, last, app.ago(session.last_active)))


def _line_row(app: App, hit: LineHit) -> Row:
    place = hit.line.place
    name = (
        tr("{agent}'s notes", agent=agent_name(place.agent))
        if isinstance(place, NoteStore)
        else app.full_label(place)
    )
    return Row(hit.line, hit.snippet.text, name, matches=hit.snippet.ranges)


def _session_rows(app: App, hits: list[Hit]) -> list[Row]:
    """Make one row for each session, at its best turn."""
    counts = Counter((hit.turn.agent, hit.turn.session) for hit in hits)
    rows = []
    for hit in hits:
        if count := counts.pop((hit.turn.agent, hit.turn.session), 0):
            matches = counted("{count} match", "{count} matches", count) if count > 1 else ""
            detail = describe(app, hit.turn, app.ago(hit.turn.started), matches)
            rows.append(Row(hit.turn, hit.snippet, detail, matches=hit.ranges))
    return rows
