"""A home as the release of format 1 left it, with what that release printed about it.

The samples were made by that release's own commands, and never change.
"""

import gzip
import json
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from soul.model.base.locations import Locations, soul_command
from soul.model.base.messages import SoulError
from soul.model.storage.database import format_2
from soul.model.storage.database.upgrade import COPY_SUFFIX, NEWEST_FORMAT
from tests.model.briefing.helpers import write
from tests.support.leaks import files_holding

SAMPLES = Path(__file__).with_name("format_1")
MADE_IN, MADE_BY = "/srv/home", "/srv/bin/soul"
PATH_COLUMNS = (
    *("turns.project", "candidates.project", "candidates.content", "candidates.detail"),
    *("sources.project", "changed_files.path", "project_activity.path"),
)
# Dies just before the Nth statement that SQLite runs, or the Nth file operation.
DYING = """
import itertools, os, signal, sqlite3, sys
from soul.model.base.locations import Locations
from soul.model.storage.storage import Storage

steps, last = itertools.count(1), int(sys.argv[1])
def step(*_):
    if next(steps) == last:
        os.kill(os.getpid(), signal.SIGKILL)
def connect(*arguments, connect=sqlite3.connect, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(step)
    return connection
sqlite3.connect = connect
sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and step())
Storage(Locations.detect(), float).database.value("SELECT 1")
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is a Linux home")


def lay_out(home):
    """Gives what the release printed. The logs are gone."""
    text = (SAMPLES / "home.json").read_text(encoding="utf-8")
    sample = json.loads(text.replace(MADE_IN, str(home)).replace(MADE_BY, soul_command()[0]))
    for name, content in sample["files"].items():
        write(home / name, content)
    for folder in ("shop/.git", "blog/.git", "docs"):
        (home / "code" / folder).mkdir(parents=True, exist_ok=True)
    path = Locations.detect().data / "soul.db"
    for leftover in path.parent.glob("soul.db*"):
        leftover.unlink()
    path.write_bytes(gzip.decompress((SAMPLES / "home.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        for table, column in (name.split(".") for name in PATH_COLUMNS):
            sql = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
            database.execute(sql, (MADE_IN, str(home)))
        database.execute("UPDATE candidates SET seen_at = ?", (time.time(),))
    return sample["printed"]


@pytest.fixture
def printed(home, project):
    return lay_out(home)


def as_released(cards):
    """By id, since the order of the cards is not stored."""
    return {card["id"]: {key: card[key] for key in card if key != "destination"} for card in cards}


def released_keys(projects):
    return [{key: p[key] for key in p if key not in ("folders", "looksLike")} for p in projects]


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_everything_reads_as_it_did_also_after_the_turns_are_gone_over(printed, cli):
    assert len({card["kind"] for card in printed["candidates"]}) == 6
    printed["settings"]["reflection"]["dailyReview"] = False
    printed["projects"] = [project | {"onlyMe": False} for project in printed["projects"]]
    for _ in range(2):
        assert as_released(cli("candidates", "--json").json) == as_released(printed["candidates"])
        assert as_released(cli("candidates", "--dismissed", "--json").json) == as_released(
            printed["dismissed"]
        )
        assert cli("history", "--all", "--json").json == printed["history"]
        assert cli("settings", "--json").json == printed["settings"]
        assert released_keys(cli("project", "list", "--json").json) == printed["projects"]
        assert cli("scan").status == 0


def test_its_ids_and_its_steps_of_undo_work(printed, cli, soul, project):
    (request,) = (card for card in printed["candidates"] if card["kind"] == "access")
    cli("accept", request["id"])
    assert [reference["note"] for reference in cli("ref", "list", "--json").json] == ["The manual"]
    for _ in range(4):
        assert cli("undo").status == 0
    assert "Prices include tax" not in (project / "AGENTS.md").read_text()
    assert not soul.memory.about_you_file.exists()
    assert printed["dismissed"][0]["id"] in cli("candidates").out


@pytest.mark.parametrize("command", [["scan"], ["export", "export.jsonl"]])
def test_the_secrets_that_it_missed_are_gone_without_a_trace(
    printed, cli, soul, home, command, monkeypatch
):
    secret, data = "q7zk2mwp9" + "xvb4nrt6y", soul.storage.locations.data
    said = f"API_KEY_PROD={secret}"
    before = f'[mcp_servers.hub.env]\nTOKEN = "{secret}"\n'
    after = f"project_doc_max_bytes = 65536\n{before}"
    settings = write(home / ".codex/config.toml", after)
    soul.storage.versions.record(settings, before.encode(), "outside")
    write(data / "errors.log", said)
    with closing(sqlite3.connect(data / "soul.db")) as database, database:
        run = database.execute
        turn = {"id": "t", "session": "s", "number": 1, "started": 1, "ended": 1, "typed": [said]}
        body = zstandard.compress(json.dumps(turn).encode())
        run(
            "INSERT INTO turns VALUES (99, 't', 'codex', 's', 1, NULL, 1, 9, ?, '', 0, ?)",
            (said, body),
        )
        run("INSERT INTO turn_index (rowid, asked, answered) VALUES (99, ?, '')", (said,))
        cursor = json.dumps({"waiting": turn}).encode()
        run("INSERT INTO logs VALUES ('/gone', '', 'codex', '', 0, NULL, ?)", (cursor,))
        run("UPDATE candidates SET content = content || ' ' || ?", (said,))
        run("UPDATE candidates SET detail = replace(detail, 'The manual', ?)", (said,))
        run("UPDATE sources SET quote = ?", (said,))
        run("UPDATE decisions SET line = ?", (said,))
        label = json.dumps({"template": "Remembered “{line}”", "values": {"line": said}})
        run("INSERT INTO changes VALUES (99, ?, 'done')", (label,))
        copies = (str(settings), before.encode(), after.encode())
        run("INSERT INTO changed_files VALUES (99, ?, ?, ?)", copies)

    monkeypatch.chdir(home)
    assert cli(*command).status == 0
    assert files_holding(secret, home) == ["config.toml"]
    assert soul.storage.database.value("SELECT count(*) FROM turn_index(?)", (secret,)) == 0
    assert cli("undo").status == 0
    assert settings.read_text() == before


def test_its_dismissed_rule_stays_dismissed(printed, say):
    for wording in ("Never commit unless I ask.", "don't commit until I say so"):
        assert [card for card in say(wording, later=True) if "commit un" in card.content] == []


def test_its_hooks_answer_before_the_upgrade_and_one_connect_repairs_them(
    printed, soul, home, project
):
    settings = json.loads((home / ".claude/settings.json").read_text())
    command = shlex.split(settings["hooks"]["SessionStart"][0]["hooks"][0]["command"])
    reply = subprocess.check_output(command, input=json.dumps({"cwd": str(project)}), text=True)
    assert ("failing test" in reply, "Set up linting" in reply) == (True, True)
    assert format_of(soul.storage.database.path) == 1
    connections = soul.connections
    assert all(connections.status(agent).needs_repair for agent in printed["agents"])
    plans = [*map(connections.plan_connect, printed["agents"])]
    diffs = "".join(change.diff for plan in plans for change in plan.changes)
    assert "review_next" in diffs  # connecting again approves the newer tools, and moves no hook
    assert [line for line in diffs.splitlines() if line[:1] in "+-" and " hook " in line] == []
    assert {plan.agent: connections.apply(plan).state for plan in plans} == printed["agents"]


def test_it_opens_in_the_window(printed, launch, qtbot):
    from tests.gui.driving import wait_for_cards

    window = launch().window
    suggested = [card["id"] for card in printed["candidates"] if card["tier"] == "suggested"]
    assert {c.id for c in wait_for_cards(qtbot, window.inbox.cards, len(suggested))} == set(
        suggested
    )
    assert "failing test" in window.about_you.editor.edit.text
    assert (window.project.switch.text(), window.trouble.text) == ("Tea shop", "")


def test_a_kill_at_any_step_of_the_upgrade_loses_nothing(home, cli):
    path, seen = Locations.detect().data / "soul.db", set()
    copy = Path(f"{path}{COPY_SUFFIX}")
    for last in range(1, 1000):
        printed = lay_out(home)
        status = subprocess.call([sys.executable, "-c", DYING, str(last)])
        seen.add((format_of(path), copy.exists() and format_of(copy)))
        assert as_released(cli("candidates", "--json").json) == as_released(printed["candidates"])
        assert [file.name for file in path.parent.glob("soul.db.*")] == []
        if status != -signal.SIGKILL:
            break
    # Before the copy, in the middle, after the commit, and done.
    assert (status, seen) == (0, {(1, False), (1, 1), (NEWEST_FORMAT, 1), (NEWEST_FORMAT, False)})


def test_a_failed_upgrade_leaves_the_database_and_its_copy(printed, soul, monkeypatch):
    path = soul.storage.database.path
    monkeypatch.setattr(format_2, "STATEMENTS", ("SELECT nothing FROM nowhere",))
    with pytest.raises(SoulError, match="Cannot use Soul's database"):
        soul.inbox.pending()
    assert (format_of(path), format_of(f"{path}{COPY_SUFFIX}")) == (1, 1)
    assert os.stat(f"{path}{COPY_SUFFIX}").st_mode & 0o077 == 0  # noqa: PTH116


def test_its_export_joins_the_cards_that_were_found_here_since(soul, say, cli):
    (here,) = say("Never commit unless I ask.")
    soul.upkeep.transfer.import_(SAMPLES / "home-export.jsonl")
    soul.upkeep.scan()
    printed = json.loads((SAMPLES / "home.json").read_text(encoding="utf-8"))["printed"]
    assert [card.id for card in soul.inbox.dismissed()] == [here.id]
    assert soul.inbox.get(printed["dismissed"][0]["id"]).id == here.id
    suggested = {card["id"] for card in printed["candidates"] if card["tier"] == "suggested"}
    assert {card.id for card in soul.inbox.pending(tier="suggested")} == suggested


def test_what_had_expired_before_leaves_no_words(printed, soul):
    with closing(sqlite3.connect(soul.storage.database.path)) as database, database:
        database.execute("DELETE FROM turns WHERE session = 'claude-1'")
    soul.upkeep.scan()
    cards = [card for card in soul.inbox.pending() if card.sources[0].session == "claude-1"]
    assert {(card.tier, card.sources[0].quote) for card in cards} == {("suggested", "")}
