"""Fills an empty database with every row that can be read in a damaged one."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from soul.model.storage.database.pages import Cell, Pages
from soul.model.storage.database.upgrade import NEWEST_FORMAT, take_steps

SEQUENCES = "sqlite_sequence"
TYPES: dict[str, tuple[type, ...]] = {
    "TEXT": (str,),
    "INTEGER": (int,),
    "REAL": (int, float),
    "BLOB": (bytes, str),
}
LIKELY_FORMATS = range(1, 100)


class Column(NamedTuple):
    name: str
    types: tuple[type, ...]
    is_optional: bool = False  # rows from before it was added end without it


class Shape(NamedTuple):
    """What the rows of one table or index look like on disk."""

    name: str
    columns: list[Column]
    rowid: str | None  # the column that takes it, if the rows have one
    is_derived: bool  # an index, or a part of the search index

    def fits(self, cell: Cell) -> bool:
        given = len(cell.values)
        return (
            (cell.rowid is None) == (self.rowid is None)
            and given <= len(self.columns)
            and all(column.is_optional for column in self.columns[given:])
            and all(map(isinstance, cell.values, (column.types for column in self.columns)))
        )


def format_in(pages: Pages) -> int:
    """The format that the header names, or else the one whose schema is most like the file's."""
    if pages.user_version in LIKELY_FORMATS:
        return pages.user_version
    found = {row.values[4] for row in _schema_rows(pages)}
    likeness = {}
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        for number in range(1, NEWEST_FORMAT + 1):
            take_steps(model, number - 1, number)
            known = {sql for (sql,) in model.execute("SELECT sql FROM sqlite_master")}
            likeness[number] = len(found & known) / len(found | known)
    return max(reversed(likeness), key=likeness.__getitem__)


def salvage(pages: Pages, into: sqlite3.Connection, found_format: int) -> bool:
    """Copy the readable rows, and say whether that was all. The index is left empty."""
    take_steps(into, 0, found_format)
    triggers = into.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for name, _ in triggers:
        into.execute(f'DROP TRIGGER "{name}"')
    into.execute(f"DELETE FROM {SEQUENCES}")
    shapes = sorted(_shapes(into), key=lambda shape: shape.name != SEQUENCES)
    roots = {row.values[1]: row.values[3] for row in _schema_rows(pages)}
    trees = {name: pages.tree(root) for name, root in roots.items() if isinstance(root, int)}
    broken = [s for s in shapes if s.name not in trees or not trees[s.name].is_whole]
    is_whole = all(shape.is_derived for shape in broken)
    # Pages that were cut off go first, so that a row which is surely current replaces theirs.
    reached = pages.free().union(*(tree.pages for tree in trees.values()))
    for number in () if is_whole else sorted(set(pages.numbers) - reached):
        _adopt(into, [*filter(None, pages.cells(number))], broken)
    for shape in shapes:
        if shape.name in trees and not shape.is_derived:
            cells = (cell for number in trees[shape.name].pages for cell in pages.cells(number))
            is_whole &= _insert(into, shape, cells)
    _settle_references(into)
    for _, sql in triggers:
        into.execute(sql)
    return is_whole


def _schema_rows(pages: Pages) -> list[Cell]:
    tree = pages.tree(1)
    numbers = tree.pages if tree.is_whole else sorted(set(pages.numbers) - pages.free())
    cells = (cell for number in numbers for cell in pages.cells(number) if cell)
    return [c for c in cells if len(c.values) == 5 and c.values[0] in ("table", "index", "trigger")]


def _shapes(connection: sqlite3.Connection) -> Iterator[Shape]:
    sql = "SELECT name, tbl_name, rootpage FROM sqlite_master WHERE type IN ('table', 'index')"
    listed = connection.execute(sql).fetchall()
    virtual = tuple(f"{name}_" for name, _, root in listed if not root)
    for name, table, _ in (row for row in listed if row[2]):
        described = connection.execute(f'PRAGMA table_info("{table}")').fetchall()
        columns = {
            place: Column(
                column,
                TYPES.get(kind, (object,)) + (() if required else (type(None),)),
                name == table and not key and (default is not None or not required),
            )
            for place, column, kind, required, default, key in described
        }
        is_derived = name != table or name.startswith(virtual)
        if order := [row[1] for row in connection.execute(f'PRAGMA index_xinfo("{name}")')]:
            ordered = [columns.get(place, Column("", (int,))) for place in order]
            yield Shape(name, ordered, None, is_derived)
        else:
            keys = [(column, kind) for _, column, kind, _, _, key in described if key]
            rowid = keys[0][0] if [kind for _, kind in keys] == ["INTEGER"] else "rowid"
            # A column that stands for the rowid is stored as NULL.
            stored = (
                Column(rowid, (type(None),)) if c.name == rowid else c for c in columns.values()
            )
            yield Shape(name, [*stored], rowid, is_derived)


def _adopt(into: sqlite3.Connection, cells: list[Cell], broken: list[Shape]) -> None:
    # A page that has been cut off from its tree goes to the only one that could hold its rows.
    owners = [
        shape
        for shape in broken
        if cells and shape.name != SEQUENCES and all(map(shape.fits, cells))
    ]
    if len(owners) > 1:
        owners = [shape for shape in owners if shape.is_derived or _allows(into, shape, cells)]
    if len(owners) == 1 and not owners[0].is_derived:
        _insert(into, owners[0], cells)


def _allows(into: sqlite3.Connection, shape: Shape, cells: list[Cell]) -> bool:
    """Whether the table's own checks take these rows."""
    into.execute("SAVEPOINT trial")
    try:
        return _insert(into, shape, cells)
    finally:
        into.execute("ROLLBACK TO trial")
        into.execute("RELEASE trial")


def _insert(into: sqlite3.Connection, shape: Shape, cells: Iterable[Cell | None]) -> bool:
    """Insert rows, and say whether all of them went in."""
    missed = 0
    for cell in cells:
        missed += 1
        if cell and shape.fits(cell):
            row = {
                f'"{c.name}"': value for c, value in zip(shape.columns, cell.values, strict=False)
            }
            row |= {f'"{shape.rowid}"': cell.rowid} if shape.rowid else {}
            names, marks = ", ".join(row), ", ".join("?" * len(row))
            with suppress(sqlite3.IntegrityError):
                sql = f'INSERT OR REPLACE INTO "{shape.name}" ({names}) VALUES ({marks})'
                into.execute(sql, [*row.values()])
                missed -= 1
    return not missed


def _settle_references(into: sqlite3.Connection) -> None:
    # A row that refers to a lost one stays if the reference may be empty, as a decision's may.
    sql = """SELECT DISTINCT fault."table", key."from", fault.parent,
        coalesce(key."to", (SELECT name FROM pragma_table_info(fault.parent) WHERE pk))
        FROM pragma_foreign_key_check fault, pragma_foreign_key_list(fault."table") key
        WHERE key.id = fault.fkid"""
    for _ in range(2):  # a deleted row may have rows of its own
        for table, column, parent, key in into.execute(sql).fetchall():
            dangling = f'"{column}" NOT IN (SELECT "{key}" FROM "{parent}")'
            into.execute(f'UPDATE OR IGNORE "{table}" SET "{column}" = NULL WHERE {dangling}')
            into.execute(f'DELETE FROM "{table}" WHERE "{column}" NOT NULL AND {dangling}')
