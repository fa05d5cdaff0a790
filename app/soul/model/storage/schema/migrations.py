"""Step N turns format N-1 into format N. A released step never changes: add another."""

from importlib import import_module
from sqlite3 import Connection


def create_first_tables(connection: Connection) -> None:
    for area in ("memory", "history", "inbox"):
        for statement in import_module(f"{__package__}.{area}").STATEMENTS:
            connection.execute(statement)


MIGRATIONS = (create_first_tables,)
