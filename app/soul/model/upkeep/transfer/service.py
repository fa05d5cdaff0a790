"""Export everything that Soul has gathered, and merge an export back in."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

from soul.model.agents.logs.decoding import LAST_SECOND
from soul.model.base.messages import Message
from soul.model.base.records import from_json, to_json
from soul.model.history.records import Snapshot
from soul.model.history.store import ROWS_PER_TRANSACTION, TurnStore
from soul.model.projects.project import ProjectList
from soul.model.projects.service import Projects
from soul.model.storage.database.connection import Database
from soul.model.upkeep.transfer import export_file
from soul.model.upkeep.transfer.export_file import Entry

# Turns travel unpacked and are indexed again. Cursors and undo steps fit only this machine.
_NOT_COPIED = ("sqlite_", "turns", "turn_index", "logs", "changes", "changed_files")
_UNDO_STEP = "change"
_KINDS = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}


class Transfer:
    def __init__(self, database: Database, projects: Projects) -> None:
        self._database = database
        self._projects = projects
        self._store = TurnStore(database)

    def export(self, path: Path) -> None:
        self._database.execute("BEGIN")  # one consistent view, without keeping writers out
        try:
            export_file.write(path, self._entries())
        finally:
            self._database.close()

    def import_(self, path: Path) -> int:
        """All or nothing. What is here already wins. Returns how many records were new."""
        for _ in export_file.read(path):  # find damage before other writers are made to wait
            pass
        added, lists = 0, []
        with self._database.transaction():
            for table, entries in groupby(export_file.read(path), key=lambda entry: entry.table):
                if table:
                    added += self._add_rows(path, table, entries)
                    continue
                while batch := list(islice(entries, ROWS_PER_TRANSACTION)):
                    lists += [from_json(ProjectList, e.projects) for e in batch if e.projects]
                    added += self._add_turns(path, [e.snapshot for e in batch if e.snapshot])
            self._database.execute("DELETE FROM forgotten_turns WHERE id IN (SELECT id FROM turns)")
            return added + sum(map(self._add_projects, lists))

    def _tables(self) -> list[str]:
        """In the order of their creation, which puts a table after those that it refers to."""
        rows = self._database.rows(
            "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid"
        )
        return [row["name"] for row in rows if not row["name"].startswith(_NOT_COPIED)]

    def _entries(self) -> Iterator[Entry]:
        yield Entry(projects=to_json(self._projects.store.get()))
        for row in self._database.execute("SELECT * FROM turns ORDER BY started, serial"):
            yield Entry(snapshot=Snapshot.from_row(row))
        for table in self._tables():
            for row in self._database.execute(f"SELECT * FROM {table}"):
                values = {name: value for name, value in dict(row).items() if name != _UNDO_STEP}
                yield Entry(table=table, row=values)

    def _add_turns(self, path: Path, snapshots: list[Snapshot]) -> int:
        news = []
        for given in snapshots:
            turn = given.turn
            if not (0 <= turn.started <= turn.ended < LAST_SECOND and 0 < turn.number < 2**31):
                cause = Message("turn {id} has an impossible time or number.", id=turn.id)
                raise export_file.damaged(path, cause)
            snapshot = Snapshot.of(given.agent, given.project, turn)
            if given.rewritten:
                snapshot.rewrite(given.summary, given.insights)
            tokens = self._database.value("SELECT tokens FROM turns WHERE id = ?", (turn.id,))
            if tokens is None or tokens < snapshot.tokens:
                self._database.execute("DELETE FROM forgotten_turns WHERE id = ?", (turn.id,))
                news.append(snapshot)
        return len(self._store.save(news))

    def _add_rows(self, path: Path, table: str, entries: Iterator[Entry]) -> int:
        refusal = export_file.damaged(path, Message("a row does not fit {table}.", table=table))
        if table not in self._tables():
            raise refusal
        columns = self._database.rows(f"PRAGMA table_info({table})")
        kinds = {column["name"]: _KINDS.get(column["type"], ()) for column in columns}
        added = 0
        for row in (entry.row for entry in entries):
            fits = (n in kinds and (v is None or isinstance(v, kinds[n])) for n, v in row.items())
            if not row or not all(fits):
                raise refusal
            names, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
            sql = f"INSERT INTO {table} ({names}) VALUES ({marks}) ON CONFLICT DO NOTHING"
            try:
                added += self._database.execute(sql, list(row.values())).rowcount
            except (sqlite3.IntegrityError, OverflowError) as error:
                raise refusal from error
        return added if table != "forgotten_turns" else 0

    def _add_projects(self, given: ProjectList) -> int:
        def merge(here: ProjectList) -> ProjectList:
            known = {*(project.path for project in here.projects), *here.removed}
            projects = [project for project in given.projects if project.path not in known]
            removed = [path for path in given.removed if path not in known]
            return ProjectList((*here.projects, *projects), (*here.removed, *removed))

        before = self._projects.store.get()
        return len(self._projects.store.update(merge).projects) - len(before.projects)
