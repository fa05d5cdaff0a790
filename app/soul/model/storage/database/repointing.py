"""Files all that the database holds about one project's folder under another."""

from pathlib import Path

from soul.model.storage.database.connection import Database

# A destination's key is its kind, a colon and the root. A file's name follows on a second line.
_ROOT_AT = "instr(destination, ':') + 1"
STATEMENTS = (
    "UPDATE turns SET project = :new WHERE project = :old",
    "UPDATE OR IGNORE sources SET project = :new WHERE project = :old",
    "DELETE FROM sources WHERE project = :old",
    *(
        f"""UPDATE {table} SET destination = substr(destination, 1, {_ROOT_AT} - 1)
            || :new || substr(destination, {_ROOT_AT} + length(:old))
        WHERE instr(substr(destination, {_ROOT_AT}) || char(10), :old || char(10)) = 1"""
        for table in ("candidates", "decisions")
    ),
    """INSERT INTO project_activity SELECT :new, last_used FROM project_activity WHERE path = :old
    ON CONFLICT (path) DO UPDATE SET last_used = max(last_used, excluded.last_used)""",
    "DELETE FROM project_activity WHERE path = :old",
)


def repoint(database: Database, old: Path, new: Path) -> None:
    """What `new` has already stays."""
    with database.transaction():
        for statement in STATEMENTS if old != new else ():
            database.execute(statement, {"old": str(old), "new": str(new)})
