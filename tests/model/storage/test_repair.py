"""A damaged database keeps all that can be read, for every process that has it open."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.history.search import index, indexing
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.storage.database.connection import DatabaseDamagedError
from soul.model.storage.database.upgrade import NEWEST_FORMAT
from tests.model.briefing.helpers import injected, read, write
from tests.model.upkeep.test_upgrade import lay_out
from tests.support.leaks import files_holding
from tests.support.logs import ClaudeLog

TURNS = 120
PRECIOUS = (
    "turns",
    "decisions",
    "forgotten_turns",
    "changes",
    "changed_files",
    "candidates",
    "line_events",
)
# Dies just before the Nth of its file operations, its new connections and every fortieth statement.
DYING = """
import itertools, os, signal, sqlite3, sys
from soul.model.base.locations import Locations
from soul.model.core import Soul

soul = Soul(Locations.detect())
catalog = soul.history.catalog
steps, statements, last = itertools.count(1), itertools.count(), int(sys.argv[1])
def step():
    if next(steps) == last:
        os.kill(os.getpid(), signal.SIGKILL)
class Connection(sqlite3.Connection):
    def backup(self, target, progress=None, **options):
        def report(status, left, total):
            progress and progress(status, left, total)
            left % 20 or step()
        super().backup(target, progress=report, **options)
def connect(*arguments, connect=sqlite3.connect, **options):
    connection = connect(*arguments, factory=Connection, **options)
    connection.set_trace_callback(lambda _: next(statements) % 300 or step())
    return connection
sqlite3.connect = connect
sys.addaudithook(lambda event, _: event in ("os.rename", "sqlite3.connect") and step())
catalog.lookup.rows_with("widget")
"""


@pytest.fixture
def path(soul, home, project):
    """A closed database with turns whose logs are gone, decisions, and a forgotten session."""
    rng, log = random.Random(1), ClaudeLog(home, project)
    for number in range(TURNS - 1):
        log.turn(f"Question {number} on the widget 商城: {rng.randbytes(200).hex(' ', 2)}")
    log.turn("Always use pnpm, never npm. Also the widget.")
    secret = ClaudeLog(home, project).turn("The Zebra plan")
    soul.upkeep.scan()
    soul.inbox.decisions.dismiss(soul.inbox.pending())
    write(soul.memory.about_you_file, "- A long line of mine.\n" * 2000)
    soul.lines.remember("I like tea.", ABOUT_YOU)
    soul.upkeep.forget(session=secret.session)
    log.path.unlink()
    soul.upkeep.scan()
    soul.storage.close()
    return soul.storage.database.path


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql, values).fetchall()


def rows_in(path):
    return {table: set(query(path, f"SELECT * FROM {table}")) for table in PRECIOUS}


def root_of(path, name):
    return query(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)[0][0]


def overwrite(path, start, content):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


def wipe(path, page, size=8192):
    overwrite(path, (page - 1) * size, bytes(size))


def meet_damage(soul):
    for (table,) in soul.storage.database.rows("SELECT name FROM sqlite_master WHERE type='table'"):
        soul.storage.database.rows(f"SELECT * FROM {table}")
    soul.storage.close()


def found(soul, word="widget"):
    return len(soul.search.find(word, limit=1000).turns)


def notices(soul):
    return " ".join(str(notice.message) for notice in soul.storage.notices.all())


def copies(path):
    return [*path.parent.glob("soul.db.damaged-*")]


def assert_sound(soul):
    database = soul.storage.database
    assert database.value("PRAGMA integrity_check") == "ok"
    assert database.rows("PRAGMA foreign_key_check") == []
    assert database.value("PRAGMA journal_mode") == "wal"


def test_the_search_that_meets_a_bad_index_page_is_answered_in_full(soul, path):
    before, hits = rows_in(path), found(soul)
    soul.storage.close()
    wipe(path, root_of(path, "turn_index_data"))
    assert found(soul) == hits > 0
    assert (rows_in(path), len(copies(path))) == (before, 1)
    assert "Nothing was lost" in notices(soul)
    soul.memory.undo()
    assert "tea" not in read(soul.memory.about_you_file)
    assert soul.inbox.pending() == []


@pytest.mark.parametrize(
    ("start", "length"), [(0, 16), (16, 2), (0, 100), (0, 512), (0, 8192), (100, 8092)]
)
def test_a_bad_header_or_first_page_loses_no_turn_and_no_decision(soul, path, start, length):
    before = rows_in(path)
    overwrite(path, start, b"\xaa" * length)
    assert soul.upkeep.scan().turns == TURNS
    after = rows_in(path)
    assert {t for t in PRECIOUS if after[t] != before[t]} <= {"candidates"}  # found again
    assert soul.inbox.pending() == []
    assert_sound(soul)


def test_the_rows_under_a_bad_root_page_are_found(soul, path):
    before = rows_in(path)
    wipe(path, root_of(path, "turns"))
    meet_damage(soul)
    assert rows_in(path) == before


def test_whichever_page_is_bad_only_its_own_rows_go(soul, path, tmp_path):
    before, sound = rows_in(path), shutil.copy(path, tmp_path)
    most = 25  # turns on one page
    for page in range(1, path.stat().st_size // 8192 + 1):
        shutil.copy(sound, path)
        overwrite(path, (page - 1) * 8192, random.Random(page).randbytes(8192))
        path.with_name("soul.db.needs-repair").touch()
        assert_sound(soul)
        soul.storage.close()
        after = rows_in(path)
        assert after["turns"] <= before["turns"]
        assert len(after["turns"]) >= TURNS - most
        assert after["forgotten_turns"] == before["forgotten_turns"]
        assert sum(len(after[table]) < len(before[table]) for table in PRECIOUS) <= 2, page


def test_a_file_that_was_cut_short_keeps_its_first_turns(soul, path):
    with path.open("r+b") as file:
        file.truncate(path.stat().st_size - 5 * 8192 - 77)
    assert 0 < soul.upkeep.scan().turns <= TURNS
    assert found(soul, "Zebra") == 0
    assert_sound(soul)


def test_a_decision_outlives_its_undo_step_and_a_lost_card_stays_dismissed(soul, path):
    for page in [root_of(path, name) for name in ("changes", "candidates")]:
        wipe(path, page)
    meet_damage(soul)
    soul.upkeep.scan()
    assert (soul.inbox.pending(), len(soul.inbox.dismissed())) == ([], 1)
    assert "All that could be read" in notices(soul)


@pytest.mark.parametrize("harm", ["page", "garbage", "emptied", "deleted"])
def test_a_forgotten_session_stays_forgotten(soul, path, harm):
    if harm == "page":
        wipe(path, root_of(path, "forgotten_turns"))
    elif harm == "deleted":
        path.unlink()
    else:
        path.write_bytes(b"garbage" * 999 if harm == "garbage" else b"")
    meet_damage(soul)
    soul.upkeep.scan()
    assert files_holding("Zebra", path.parent) == []


def test_forgetting_reaches_the_damaged_copy(soul, path, project):
    overwrite(path, 0, bytes(16))
    soul.upkeep.scan()
    assert files_holding("Question", path.parent)
    soul.upkeep.forget(project=project)
    assert files_holding("Question", path.parent) == []


@pytest.mark.parametrize("column", ["body", "summary"])
def test_a_garbled_turn_can_be_forgotten(soul, path, project, column):
    with closing(sqlite3.connect(path)) as database, database:
        garbage = "x'ff00'" if column == "body" else "CAST(x'ff' AS TEXT)"
        database.execute(f"UPDATE turns SET {column} = {garbage} WHERE number = 5")
    meet_damage(soul)
    assert soul.upkeep.forget(project=project) == TURNS
    assert files_holding("widget", path.parent) == []


def test_others_that_have_it_open_go_on_with_the_repaired_one(soul, path):
    wipe(path, root_of(path, "turn_index_data"))
    database = soul.storage.database
    database.set_fact("only in the log so far", 1)
    command = [sys.executable, "-m", "soul", "search", "widget", "--all"]
    subprocess.run(command, check=True, capture_output=True)
    database.set_fact("after", 2)
    assert query(path, "SELECT value FROM facts WHERE name GLOB '[ao]*'") == [(2,), (1,)]
    assert (found(soul) > 0, len(copies(path))) == (True, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")
def test_a_process_follows_a_database_that_was_deleted_and_begun_anew(soul, path):
    assert soul.storage.database.value("SELECT count(*) FROM turns") == TURNS
    for ending in ("", "-wal", "-shm"):
        path.with_name(f"soul.db{ending}").unlink()
    subprocess.run([sys.executable, "-m", "soul", "scan"], check=True, capture_output=True)
    assert soul.storage.database.value("SELECT count(*) FROM turns") == 0


def test_a_transaction_that_meets_damage_is_undone_and_can_be_repeated(soul, path):
    wipe(path, root_of(path, "turn_index_data"))
    database = soul.storage.database

    def work():
        with database.transaction():
            database.execute("INSERT INTO facts VALUES ('once', 1)")
            database.rows("SELECT * FROM turn_index_data")

    with pytest.raises(DatabaseDamagedError):
        work()
    work()


def test_a_hook_leaves_the_repair_to_the_next_scan(soul, path, project):
    wipe(path, root_of(path, "turns_by_project"))
    write(soul.memory.about_you_file, "I like tea.")
    soul.storage.database.fact("identity")  # as a window that is open already
    assert "I like tea." in injected(soul, "claude", cwd=project)
    assert copies(path) == []
    soul.upkeep.scan()
    assert "Also the widget" in injected(soul, "claude", cwd=project)


@pytest.mark.parametrize("harm", ["header", "index"])
def test_several_processes_meet_the_damage_at_once_and_no_write_is_lost(soul, path, harm):
    wipe(path, root_of(path, "turn_index_data"))
    overwrite(path, 0, bytes(100 * (harm == "header")))
    commands = [["search", "widget", "--all"], ["remember", "One."], ["remember", "Two."]] * 2

    def run(words):
        return subprocess.run(
            [sys.executable, "-m", "soul", *words], capture_output=True, encoding="utf-8"
        )

    with ThreadPoolExecutor(len(commands)) as pool:
        assert [done.stderr for done in pool.map(run, commands) if done.returncode] == []
    rows = rows_in(path)
    assert len(rows["turns"]) == TURNS
    assert {"One.", "Two."} <= {value for row in rows["line_events"] for value in row}
    assert_sound(soul)


def test_nobody_can_write_between_the_salvage_and_the_swap(soul, path, monkeypatch):
    from soul.model.storage.database import repair

    def salvage(*arguments, salvage=repair.salvage):
        other = sqlite3.connect(path, timeout=0)
        with closing(other), pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")
        return salvage(*arguments)

    monkeypatch.setattr(repair, "salvage", salvage)
    wipe(path, root_of(path, "turn_index_data"))
    assert (found(soul) > 0, len(copies(path))) == (True, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="uses SIGKILL")
def test_a_kill_at_any_step_loses_nothing(soul, path, tmp_path):
    before = rows_in(path)
    wipe(path, root_of(path, "turn_index_data"))
    overwrite(path, 0, bytes(100))
    damaged = shutil.copy(path, tmp_path)
    for step in range(1, 200):
        shutil.copy(damaged, path)
        status = subprocess.run([sys.executable, "-c", DYING, str(step)], check=False).returncode
        assert status in (0, -signal.SIGKILL)
        with Soul(soul.storage.locations) as again:
            assert len(again.history.catalog.lookup.rows_with("widget")) == TURNS, step
            assert_sound(again)
        assert rows_in(path) == before, step
        if status == 0:
            break
    assert 10 < step < 199


@pytest.mark.skipif(sys.platform != "linux", reason="it is a Linux home")
@pytest.mark.parametrize("harm", ["header", "index"])
def test_a_damaged_file_of_an_older_format_is_salvaged_and_upgraded(soul, home, project, cli, harm):
    printed, path = lay_out(home), soul.storage.database.path
    ((turns,),), ((size,),) = (
        query(path, "SELECT count(*) FROM turns"),
        query(path, "PRAGMA page_size"),
    )
    wipe(path, root_of(path, "turn_index_data"), size)
    overwrite(path, 0, bytes(100 * (harm == "header")))
    assert len(cli("candidates", "--dismissed", "--json").json) == len(printed["dismissed"]) > 0
    assert (soul.upkeep.scan().turns, "Nothing was lost" in notices(soul)) == (turns, True)
    assert (query(path, "PRAGMA user_version"), found(soul, "pnpm") > 0) == (
        [(NEWEST_FORMAT,)],
        True,
    )


def test_a_damaged_file_from_a_newer_soul_keeps_its_rows(soul, path):
    overwrite(path, 60, (NEWEST_FORMAT + 1).to_bytes(4))
    overwrite(path, 0, bytes(16))
    before = path.read_bytes()[100:]
    with pytest.raises(SoulError, match="newer Soul"):
        soul.upkeep.scan()
    assert path.read_bytes()[100:] == before


def test_an_index_of_another_version_is_rebuilt_before_a_turn_leaves_it(
    soul, path, project, monkeypatch
):
    monkeypatch.setattr(indexing, "ROWS_PER_TRANSACTION", 50)
    monkeypatch.setattr(index, "VERSION", index.VERSION + 1)
    monkeypatch.setattr(index, "searchable", lambda text: text.replace("widget", "gadget"))
    stopped, add = indexing.TurnIndex(soul.storage.database), indexing.TurnIndex.add
    stopped.add = lambda serial, record: add(stopped, serial, record) if serial < 70 else 1 / 0
    with pytest.raises(ZeroDivisionError):
        stopped.bring_up_to_date()
    soul.history.store.remove("number <= 60", (), "expired")
    counts = [query(path, "SELECT count(*) FROM turn_index(?)", w) for w in ("widget", "gadget")]
    assert counts == [[(0,)], [(TURNS - 60,)]]
