"""Makes all that the database holds about one folder belong to another."""

from pathlib import Path

from msgspec.structs import replace

from soul.model.memory.destinations import InProject, destination_at
from soul.model.storage.database.connection import Database


def repoint(database: Database, old: Path, new: Path) -> None:
    """What `new` has already stays."""
    roots = {"old": str(old), "new": str(new)}
    with database.transaction():
        for statement in (
            "UPDATE turns SET project = :new WHERE project = :old",
            "UPDATE OR IGNORE sources SET project = :new WHERE project = :old",
            "DELETE FROM sources WHERE project = :old",
            "INSERT INTO project_activity SELECT :new, last_used FROM project_activity "
            "WHERE path = :old "
            "ON CONFLICT (path) DO UPDATE SET last_used = max(last_used, excluded.last_used)",
            "DELETE FROM project_activity WHERE path = :old",
        ):
            database.execute(statement, roots)
        sql = "SELECT DISTINCT destination FROM candidates WHERE instr(destination, :old)"
        for (key,) in database.rows(sql, roots):
            destination = destination_at(key)
            if isinstance(destination, InProject) and destination.root == old:
                moved = replace(destination, root=new).key
                sql = "UPDATE candidates SET destination = ? WHERE destination = ?"
                database.execute(sql, (moved, key))
