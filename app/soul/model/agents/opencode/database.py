"""OpenCode's SQLite store: `message` and `part` in version 1, `session_message` in version 2."""

from collections.abc import Iterator
from sqlite3 import Connection

from soul.model.agents.logs import sqlite
from soul.model.agents.logs.decoding import seconds
from soul.model.agents.logs.jsonl import LONGEST_LINE
from soul.model.agents.logs.reader import Log, LogError
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.opencode import messages
from soul.model.agents.opencode.messages import Info, LogMessage, Part, Times

TABLES = ("session", "message", "part", "session_v2", "session_message")
SESSIONS_CHECKED_CLOSELY = 20
_BYTES_PER_MESSAGE = 4000  # roughly; it only sizes the backlog
_DATA = f"coalesce(substr(CAST(data AS BLOB), 1, {LONGEST_LINE}), '')"


def sessions(path: str) -> list[Log]:
    with sqlite.reading(path, TABLES) as connection:
        tables = sqlite.table_names(connection)
        if tables and not tables & {"part", "session_v2"}:
            raise LogError("its tables are not ones that Soul knows")
        logs = (
            {log.part: log for log in _first_version(path, connection)} if "part" in tables else {}
        )
        if "session_v2" in tables:  # migrated sessions keep their ids, and the old rows are frozen
            logs |= {log.part: log for log in _listed(path, connection, "session_v2")}
    return list(logs.values())


def read(log: Log, transcript: Transcript) -> None:
    if not log.part:
        sessions(log.path)
        return
    with sqlite.reading(log.path, TABLES) as connection:
        tables = sqlite.table_names(connection)
        for table, logged in (("session_v2", _messages_v2), ("session", _messages)):
            sql = f"SELECT directory FROM {table} WHERE id = ?"
            if table in tables and (row := connection.execute(sql, (log.part,)).fetchone()):
                found = logged(connection, log.part, transcript)
                messages.read_session(log.part, str(row[0] or ""), found, transcript)
                return


def _listed(path: str, connection: Connection, table: str) -> Iterator[Log]:
    """List the sessions with no parent, newest first. The others are subagents."""
    logged = "session_message" if table == "session_v2" else "message"
    known = sqlite.columns(connection, logged)
    changed = next((c for c in ("time_updated", "time_created") if c in known), "rowid")
    is_main = "parent_id IS NULL" if "parent_id" in sqlite.columns(connection, table) else "1"
    sql = f"""SELECT session_id, count(*), max({changed}) AS latest, total({changed})
        FROM {logged} WHERE session_id IN (SELECT id FROM {table} WHERE {is_main})
        GROUP BY session_id ORDER BY latest DESC"""
    for session, count, latest, total in connection.execute(sql).fetchall():
        signature = f"{table}:{count}:{total}"
        yield Log(path, str(session), signature, count * _BYTES_PER_MESSAGE, seconds(latest))


def _first_version(path: str, connection: Connection) -> Iterator[Log]:
    # Parts make up gigabytes, so only the latest sessions' are checked for changes.
    changed = "time_updated" if "time_updated" in sqlite.columns(connection, "part") else "rowid"
    sql = f"""SELECT count(*), total({changed}) FROM part
        WHERE message_id IN (SELECT id FROM message WHERE session_id = ?)"""
    for rank, log in enumerate(_listed(path, connection, "session")):
        closely = rank < SESSIONS_CHECKED_CLOSELY
        parts = connection.execute(sql, (log.part,)).fetchone() if closely else ""
        yield log._replace(signature=f"{log.signature}{parts}")


def _messages(connection: Connection, session: str, transcript: Transcript) -> Iterator[LogMessage]:
    created = "time_created" if "time_created" in sqlite.columns(connection, "message") else "NULL"
    sql = f"SELECT id, {created} AS t, {_DATA} FROM message WHERE session_id = ? ORDER BY t, id"
    for message_id, moment, data in connection.execute(sql, (session,)):
        sql = f"SELECT {_DATA} FROM part WHERE message_id = ? ORDER BY id"
        parts = [messages.decode_part(row[0]) for row in connection.execute(sql, (message_id,))]
        info = messages.decode_info(data)
        transcript.cursor.bad_lines += [info, *parts].count(None)
        if info:
            info.time = info.time or Times(moment)
            yield LogMessage(info, list(filter(None, parts)))


def _messages_v2(
    connection: Connection, session: str, transcript: Transcript
) -> Iterator[LogMessage]:
    sql = f"""SELECT type, {_DATA} FROM session_message
        WHERE session_id = ? AND type IN ('user', 'assistant') ORDER BY seq"""
    transcript.cursor.strange = True  # only counts if no turn is found
    for role, data in connection.execute(sql, (session,)):
        info = messages.decode_info(data)
        transcript.cursor.bad_lines += info is None
        info = info or Info()
        info.role = role
        yield LogMessage(info, [Part("text", text=info.text)] if info.text else info.content)
