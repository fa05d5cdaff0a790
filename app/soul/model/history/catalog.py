"""Look turns and sessions up."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from soul.model.base.text import one_line
from soul.model.history.recent import newest_first, scope
from soul.model.history.records import TurnRecord
from soul.model.history.search.lookup import TurnLookup
from soul.model.history.search.query import Query, Ranges
from soul.model.history.search.ranking import Ranking
from soul.model.history.search.relevance import snippet_of_turn
from soul.model.history.turns import StoredTurn
from soul.model.history.withheld import Withheld
from soul.model.projects.projects import Projects
from soul.model.storage.database.connection import Database

ProjectFilter = Path | str | None
# In characters: how much an exchange keeps of the agent's words, and on each side of the quote.
LONGEST_LAST_WORDS, AROUND_A_QUOTE, LONGEST_UNQUOTED = 90, 50, 200
SENTENCE_END = re.compile(r"[.!?] |[。！？](?=.)")


class Session(Struct, frozen=True):
    agent: str
    id: str
    title: str  # what its first turn asked
    turns: int
    last_active: float


class Hit(Struct, frozen=True):
    turn: StoredTurn
    snippet: str  # one line
    ranges: Ranges  # of the matches in the snippet


class Exchange(Struct, frozen=True):
    """Some quoted words where they were said, cut to what fits on a card."""

    last_words: str  # the agent's, just before
    lead: str  # the message up to the quote, or its start if the quote is not in it
    quote: str = ""
    tail: str = ""


class Catalog:
    """Looks up stored turns. A filter that is None passes all that is not `withheld`."""

    def __init__(
        self,
        database: Database,
        projects: Projects,
        withheld: Callable[[], Withheld | None] = lambda: None,
    ) -> None:
        self._withheld = withheld
        self._database = database
        self._projects = projects
        self.lookup = TurnLookup(database)

    def ids_of(self, project: ProjectFilter) -> list[str] | None:
        return None if project is None else self._projects.ids_of(Path(project))

    def turn(self, turn_id: str) -> StoredTurn | None:
        condition, values = self._scope()
        return next(iter(self._select(f"id = ? AND {condition}", [turn_id, *values], 1)), None)

    def has(self, turn_id: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM turns WHERE id = ?", (turn_id,)))

    def agents(self) -> set[str]:
        return {agent for (agent,) in self._database.rows("SELECT DISTINCT agent FROM turns")}

    def exchange(self, turn_id: str, quote: str) -> Exchange | None:
        """Find the words around a quote. None if the turn is gone."""
        record = next(iter(self._records("id = ?", [turn_id], 1)), None)
        if record is None:
            return None
        turn = record.turn
        typed = one_line(" ".join(turn.typed))
        words = re.escape(one_line(quote).removesuffix("…"))
        found = re.search(words, typed, re.IGNORECASE) if words else None
        # Which reply came before a message that was typed while the turn ran is not stored.
        opened_turn = not found or found.start() < len(one_line(turn.typed[0]))
        condition = "session = ? AND agent = ? AND number = ?"
        earlier = self._select(condition, [turn.session, record.agent, turn.number - 1], 1)
        replies = earlier[0].replies if earlier and opened_turn else ()
        last_words = _ending(one_line(replies[-1]), LONGEST_LAST_WORDS) if replies else ""
        if not found:
            return Exchange(last_words, _beginning(typed, LONGEST_UNQUOTED))
        lead, tail = typed[: found.start()], typed[found.end() :]
        return Exchange(
            last_words, _ending(lead, AROUND_A_QUOTE), found[0], _beginning(tail, AROUND_A_QUOTE)
        )

    def turns(
        self,
        project: ProjectFilter = None,
        *,
        agent: str | None = None,
        session: str | None = None,
        limit: int | None = None,
    ) -> list[StoredTurn]:
        return self._select(*self._scope(project, agent, session), limit)

    def session_of(self, turn_id: str) -> list[StoredTurn]:
        """All turns of the session that has this one, in order. Empty if it is gone."""
        condition = "(session, agent) = (SELECT session, agent FROM turns WHERE id = ?)"
        return sorted(self._select(condition, [turn_id], None), key=lambda turn: turn.number)

    def sessions(
        self, project: ProjectFilter = None, *, agent: str | None = None, limit: int = 200
    ) -> list[Session]:
        condition, values = self._scope(project, agent)
        latest: dict[tuple[str, str], None] = {}
        for row in newest_first(self._database, "agent, session", condition, values):
            latest[row[0], row[1]] = None
            if len(latest) >= limit:
                break
        found = (self._session(*key) for key in latest)
        return [session for session in found if session.turns]  # one may just have been forgotten

    def hits(
        self,
        query: Query,
        project: ProjectFilter,
        *,
        agent: str | None,
        since: float | None = None,
        limit: int,
    ) -> list[Hit]:
        condition, values = self._scope(project, agent)
        if since is not None:
            condition, values = f"{condition} AND started >= ?", [*values, since]
        turns = self._best(query, condition, values, limit)
        return [Hit(turn, *snippet_of_turn(turn, query)) for turn in turns]

    def recall(
        self,
        project: ProjectFilter = None,
        *,
        ids: Sequence[str] = (),
        numbers: Sequence[int] = (),
        keywords: Sequence[str] = (),
        session: str | None = None,
        limit: int = 3,
    ) -> list[StoredTurn]:
        """Turns by id, then by number, then by keyword.

        A number is looked up in `session`, or else in the latest session that has such a turn.
        """
        in_project, project_values = self._scope(project)
        in_session, values = self._scope(project, session=session)
        found: list[StoredTurn] = []
        for turn_id in ids:
            found += self._select(f"id = ? AND {in_project}", [turn_id, *project_values], 1)
        for number in numbers:
            found += self._select(f"number = ? AND {in_session}", [str(number), *values], 1)
        found += self._best(Query(keywords, [self.lookup]), in_session, values, limit)
        return list({turn.id: turn for turn in found}.values())[:limit]

    def _select(self, condition: str, values: list[object], limit: int | None) -> list[StoredTurn]:
        folder_of = cache(self._projects.folder_of)
        return [record.stored(folder_of) for record in self._records(condition, values, limit)]

    def _scope(
        self, project: ProjectFilter = None, agent: str | None = None, session: str | None = None
    ) -> tuple[str, list[object]]:
        return scope(self.ids_of(project), agent, session, self._withheld())

    def _best(
        self, query: Query, condition: str, values: list[object], limit: int
    ) -> list[StoredTurn]:
        folder_of = self._projects.folder_of
        return Ranking(self._database, self.lookup, folder_of, condition, values).best(query, limit)

    def _records(self, condition: str, values: list[object], limit: int | None) -> list[TurnRecord]:
        rows = newest_first(self._database, "*", condition, values, -1 if limit is None else limit)
        return [TurnRecord.from_row(row) for row in rows]

    def _session(self, agent: str, session: str) -> Session:
        mine = "FROM turns WHERE session = ?1 AND agent = ?2"
        sql = f"""SELECT (SELECT summary {mine} ORDER BY number LIMIT 1),
            count(*), max(started) {mine}"""
        summary, turns, last_active = self._database.rows(sql, (session, agent))[0]
        title = (summary or "").partition(" → ")[0]
        return Session(agent, session, title, turns, last_active)


def _beginning(text: str, longest: int) -> str:
    """Cut text short, at the end of a word if one is near enough."""
    if len(text) <= longest:
        return text
    space = text.rfind(" ", longest * 2 // 3, longest)
    return text[: space if space > 0 else longest] + "…"


def _ending(text: str, longest: int) -> str:
    """Keep the end of a text, from the start of a sentence or else of a word."""
    if len(text) <= longest:
        return text
    end = text[-longest:]
    if sentence := SENTENCE_END.search(end, 0, longest * 3 // 4):
        return "…" + end[sentence.end() :]
    return "…" + end[end.find(" ", 0, longest // 3) + 1 :]
