"""The database's record of the clones that its rows name, and of when each was last used."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from soul.model.storage.database.connection import Database


class CloneUse:
    def __init__(self, database: Database) -> None:
        self._database = database

    def folders(self) -> dict[str, Path]:
        return {one: Path(path) for one, path in self._database.rows("SELECT id, path FROM clones")}

    def last_used(self) -> dict[str, float]:
        """When each clone last had a turn or was opened, the latest first."""
        sql = "SELECT id, last_used FROM clones WHERE last_used NOT NULL ORDER BY last_used DESC"
        return {one: when for one, when in self._database.rows(sql)}  # noqa: C416 - rows, not pairs

    def note(self, clones: Iterable[tuple[str, Path, float | None]]) -> None:
        """Store each clone's id, folder and time of use. A later time that is stored stays."""
        self._database.execute_many(
            "INSERT INTO clones VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET last_used = "
            "coalesce(max(last_used, excluded.last_used), last_used, excluded.last_used)",
            [(one, str(path), when) for one, path, when in clones],
        )

    def follow(self, folders: Mapping[str, Path]) -> None:
        """Store where these clones are now."""
        moved = ((one, path) for one, path in self.folders().items() if one in folders)
        news = [(str(folders[one]), one) for one, path in moved if folders[one] != path]
        if news:
            self._database.execute_many("UPDATE clones SET path = ? WHERE id = ?", news)
