"""Erases turns, and the traces that their text leaves in Soul's files."""

from collections.abc import Collection

from soul.model.base.paths import find_file
from soul.model.history.recent import scope
from soul.model.history.store import TurnStore
from soul.model.history.withheld import FROM_THEN_ON, POSSIBLY_IN
from soul.model.projects.projects import Projects
from soul.model.projects.roots import STATE_FILE_NAME
from soul.model.storage.database.connection import IN_LIST, Database, as_list
from soul.model.storage.storage import Storage


def erase_turns(
    storage: Storage, projects: Projects, clones: Collection[str], session: str | None
) -> int:
    """Erase the turns of these clones or of a session, and with neither every turn.

    Only the ids, which are hashes, stay: they keep a later scan from reading the turns again.
    """
    database = storage.database
    condition, values = scope(session=session)
    if clones:
        # A session that may have been another project's goes only if that is withheld anyway.
        excluded = projects.exclusion().clone_ids.intersection(clones)
        condition += f" AND ({FROM_THEN_ON} OR {POSSIBLY_IN})"
        values += (as_list(clones), as_list(excluded))
    with database.transaction():
        rows = database.rows(f"SELECT id, session, project FROM turns WHERE {condition}", values)
        ids = [row["id"] for row in rows]
        in_clones = {row["project"] for row in rows if row["project"]}
        roots = {projects.folder_of(clone) for clone in in_clones}
        roots.update(c.path for c in projects.registrar.clones.by_id.values() if c.id in in_clones)
        database.execute_many("INSERT OR IGNORE INTO forgotten_turns VALUES (?)", zip(ids))
        if values:
            listed = f"id {IN_LIST}"
            TurnStore(database).remove(listed, [as_list(ids)], "removed")
            database.execute(
                f"DELETE FROM logs WHERE json_extract(CAST(cursor AS TEXT), '$.session') {IN_LIST}",
                (as_list({row["session"] for row in rows}),),
            )
        else:
            database.execute("INSERT INTO turn_index (turn_index) VALUES ('delete-all')")
            for table in ("turns", "turn_queue", "logs", "clones", "possible_clones"):
                database.execute(f"DELETE FROM {table}")
        if session is None:
            database.execute_many("DELETE FROM clones WHERE id = ?", zip(clones))
    # A session state is rebuilt from turns, so its earlier versions quote them.
    for root in roots:
        storage.versions.erase(find_file(root, STATE_FILE_NAME) or root / STATE_FILE_NAME)
    return len(ids)


def scrub(database: Database) -> bool:
    """Clear deleted text out of the index, the free pages and the write-ahead log.

    False if another program that is reading the database keeps some of it on disk.
    """
    database.execute("INSERT INTO turn_index (turn_index) VALUES ('optimize')")
    database.execute("VACUUM")
    return not database.value("PRAGMA wal_checkpoint(TRUNCATE)")
