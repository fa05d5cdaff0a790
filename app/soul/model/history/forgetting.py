"""Erases turns, and the traces that their text leaves in Soul's files."""

from collections.abc import Collection
from pathlib import Path

from soul.model.base.paths import find_file
from soul.model.history.recent import scope
from soul.model.history.store import TurnStore
from soul.model.projects.roots import STATE_FILE_NAME
from soul.model.storage.database.connection import Database, as_list
from soul.model.storage.service import Storage

# What follows in a session that has been in a project may quote that project.
FROM_THEN_ON = """id IN (
    SELECT id FROM turns JOIN (
        SELECT session, agent, min(number) AS first FROM turns
        WHERE project IN (SELECT value FROM json_each(?)) GROUP BY session, agent
    ) USING (session, agent) WHERE number >= first)"""


def erase_turns(storage: Storage, roots: Collection[Path], session: str | None) -> int:
    """Only the ids, which are hashes, stay: they keep a later scan from reading the turns again.

    With neither projects nor a session, every turn goes.
    """
    database, projects = storage.database, [str(root) for root in roots]
    condition, values = scope(session=session)
    if projects:
        condition, values = f"{condition} AND {FROM_THEN_ON}", [*values, as_list(projects)]
    with database.transaction():
        rows = database.rows(f"SELECT id, session, project FROM turns WHERE {condition}", values)
        ids = [row["id"] for row in rows]
        database.execute_many("INSERT OR IGNORE INTO forgotten_turns VALUES (?)", zip(ids))
        if values:
            listed = "id IN (SELECT value FROM json_each(?))"
            TurnStore(database).remove(listed, [as_list(ids)], "removed")
            database.execute(
                "DELETE FROM logs WHERE json_extract(CAST(cursor AS TEXT), '$.session') "
                "IN (SELECT value FROM json_each(?))",
                (as_list({row["session"] for row in rows}),),
            )
        else:
            database.execute("INSERT INTO turn_index (turn_index) VALUES ('delete-all')")
            for table in ("turns", "turn_queue", "logs", "project_activity"):
                database.execute(f"DELETE FROM {table}")
        if session is None:
            database.execute_many("DELETE FROM project_activity WHERE path = ?", zip(projects))
    if not values:
        for damaged in database.path.parent.glob(f"{database.path.name}.damaged-*"):
            damaged.unlink()
    # A session state is rebuilt from turns, so its earlier versions quote them.
    for root in {Path(row["project"]) for row in rows if row["project"]}:
        storage.versions.erase(find_file(root, STATE_FILE_NAME) or root / STATE_FILE_NAME)
    return len(ids)


def scrub(database: Database) -> bool:
    """Deleted text lingers in old index segments, free pages and the write-ahead log.

    False if another program that is reading the database keeps some of it on disk.
    """
    database.execute("INSERT INTO turn_index (turn_index) VALUES ('optimize')")
    database.execute("VACUUM")
    return not database.value("PRAGMA wal_checkpoint(TRUNCATE)")
