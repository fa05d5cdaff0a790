"""OpenClaw's SQLite store, in which each row of `transcript_events` is one record."""

import zlib
from sqlite3 import Connection

import zstandard

from soul.model.agents.logs import sqlite
from soul.model.agents.logs.decoding import seconds
from soul.model.agents.logs.jsonl import LONGEST_LINE
from soul.model.agents.logs.reader import Log
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.openclaw import events

TABLES = ("transcript_events", "session_windows")
ROWS_PER_DELIVERY = 2000
_BYTES_PER_EVENT = 1500  # roughly; it only sizes the backlog


def sessions(path: str) -> list[Log]:
    with sqlite.reading(path, TABLES) as connection:
        tables = sqlite.table_names(connection)
        if not any("transcript" in table for table in tables):  # older files hold only logins
            return []
        sql = """SELECT session_id, count(*), max(seq), created_at
            FROM transcript_events GROUP BY session_id"""
        return [
            Log(path, str(session), f"{count}:{last}:{at}", count * _BYTES_PER_EVENT, seconds(at))
            for session, count, last, at in connection.execute(sql)
        ]


def read(log: Log, transcript: Transcript) -> None:
    if not log.part:
        sessions(log.path)
        return
    with sqlite.reading(log.path, TABLES) as connection:
        key = _session_key(connection, log.part)
        if events.is_automated(key):
            return
        has_zstd = "event_zstd" in sqlite.columns(connection, "transcript_events")
        sql = f"""SELECT CAST(event_json AS BLOB), {"event_zstd" if has_zstd else "NULL"}
            FROM transcript_events WHERE session_id = ? ORDER BY seq LIMIT -1 OFFSET ?"""
        # The last row read comes first, to show that the transcript was only appended to.
        rows = connection.execute(sql, (log.part, max(0, transcript.cursor.offset - 1)))
        last = rows.fetchone()
        if not last or zlib.crc32(_content(*last)) != transcript.cursor.fingerprint:
            transcript.restart()
            rows = connection.execute(sql, (log.part, 0))
        for row in rows:
            _add(_content(*row), log.part, key, transcript)


def _add(content: bytes, session: str, key: str, transcript: Transcript) -> None:
    cursor = transcript.cursor
    if event := events.decode_event(content):
        events.add(event, session, key, transcript)
    else:
        cursor.bad_lines += 1
    cursor.offset += 1
    cursor.fingerprint = zlib.crc32(content)
    if cursor.offset % ROWS_PER_DELIVERY == 0:
        transcript.deliver()


def _content(plain: bytes | None, packed: object) -> bytes:
    if plain or not isinstance(packed, bytes):
        return (plain or b"")[:LONGEST_LINE]
    try:
        stream, content = zstandard.ZstdDecompressor().stream_reader(packed), b""
        while len(content) < LONGEST_LINE and (piece := stream.read(2**18)):
            content += piece
    except zstandard.ZstdError:
        return b""
    return content


def _session_key(connection: Connection, session: str) -> str:
    if "session_windows" not in sqlite.table_names(connection):
        return ""
    sql = "SELECT session_key FROM session_windows WHERE session_id = ?"
    row = connection.execute(sql, (session,)).fetchone()
    return str(row[0]) if row else ""
