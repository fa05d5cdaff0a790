"""The stored turns that no agent or model is given, because the person has excluded them."""

from functools import cached_property
from pathlib import Path

from soul.model.projects.exclusion import Exclusion
from soul.model.storage.database.connection import IN_LIST, as_list
from soul.model.storage.storage import Storage

# Each takes a list of clones. What follows in a session that has been in one may quote it.
FROM_THEN_ON = f"""serial IN (
    SELECT serial FROM (
        SELECT session, agent, min(number) AS first FROM turns
        WHERE project {IN_LIST} GROUP BY session, agent
    ) CROSS JOIN turns USING (session, agent) WHERE number >= first)"""
POSSIBLY_IN = f"""serial IN (
    SELECT serial FROM possible_clones CROSS JOIN turns USING (session, agent)
    WHERE clone {IN_LIST})"""


class Withheld:
    """The turns of excluded agents, and of sessions from when they enter an excluded project."""

    def __init__(self, storage: Storage, exclusion: Exclusion) -> None:
        self.agents = frozenset(storage.settings.get().excluded_agents)
        self.clones = exclusion.clone_ids
        self._exclusion = exclusion
        self._database = storage.database

    def __bool__(self) -> bool:
        return bool(self.agents or self.clones)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Withheld) and self.values == other.values

    @property
    def condition(self) -> str:
        """SQL that the other turns meet. It takes `values`."""
        projects = f" AND NOT {FROM_THEN_ON} AND NOT {POSSIBLY_IN}" if self.clones else ""
        return f"agent NOT {IN_LIST}{projects}"

    @property
    def values(self) -> list[object]:
        clones = [as_list(sorted(self.clones))] * 2 if self.clones else []
        return [as_list(sorted(self.agents)), *clones]

    def covers(self, agent: str, project: Path | str | None, turn: str) -> bool:
        """Whether words from there are withheld. They may be from no turn, or an expired one."""
        is_excluded = project is not None and self._exclusion.covers(Path(project))
        return is_excluded or agent in self.agents or turn in self._turns

    @cached_property
    def _turns(self) -> frozenset[str]:
        sql = f"SELECT id FROM turns WHERE NOT ({self.condition})"
        rows = self._database.rows(sql, self.values) if self.clones else ()
        return frozenset(row[0] for row in rows)
