"""Erase turns so that no trace of their text is left in Soul's database files."""

import json
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.base.paths import find_file
from soul.model.history.recent import scope
from soul.model.history.store import TurnStore
from soul.model.history.turns import TurnListener
from soul.model.projects.roots import STATE_FILE_NAME
from soul.model.storage.database.connection import Database
from soul.model.storage.service import Storage


def forget(
    storage: Storage, listener: TurnListener, project: Path | str | None, session: str | None
) -> int:
    """Only the ids, which are hashes, stay: they keep a later scan from reading the turns again."""
    database = storage.database
    condition, values = scope(project, session=session)
    with database.transaction():
        rows = database.rows(f"SELECT id, session, project FROM turns WHERE {condition}", values)
        ids = [row["id"] for row in rows]
        database.execute_many("INSERT OR IGNORE INTO forgotten_turns VALUES (?)", zip(ids))
        if values:
            TurnStore(database).remove(condition, values)
            sql = "DELETE FROM logs WHERE json_extract(CAST(cursor AS TEXT), '$.session') IN "
            sessions = json.dumps(list({row["session"] for row in rows}))
            database.execute(f"{sql} (SELECT value FROM json_each(?))", (sessions,))
        else:
            database.execute("INSERT INTO turn_index (turn_index) VALUES ('delete-all')")
            for table in ("turns", "logs", "project_activity"):
                database.execute(f"DELETE FROM {table}")
        listener.turns_removed(ids)
        if session is None:
            listener.forgotten(None if project is None else str(project))
            database.execute("DELETE FROM project_activity WHERE path = ?", (str(project),))
    if not values:
        for damaged in database.path.parent.glob(f"{database.path.name}.damaged-*"):
            damaged.unlink()
    # A session state is rebuilt from turns, so its earlier versions quote them.
    for root in {Path(row["project"]) for row in rows if row["project"]}:
        storage.versions.erase(find_file(root, STATE_FILE_NAME) or root / STATE_FILE_NAME)
    _scrub(database)
    return len(ids)


def _scrub(database: Database) -> None:
    """Deleted text lingers in old index segments, free pages and the write-ahead log."""
    database.execute("INSERT INTO turn_index (turn_index) VALUES ('optimize')")
    database.execute("VACUUM")
    if database.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise SoulError(
            "The turns are forgotten, but a program that is reading {path} keeps traces of them "
            "on disk. Close it and forget again.",
            path=database.path,
        )
