"""A home and an export as the release of format 2 left them, with what it printed about them.

The samples were made by that release's own commands, and never change. They have a second clone,
a local clone, a folder without git, an excluded project and one whose folder was taken over.
"""

import gzip
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from soul.model.base.locations import Locations
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe
from tests.model.briefing.helpers import write
from tests.model.upkeep.test_upgrade import DYING, MADE_IN, format_of, released_keys
from tests.support.lines import move, origin_of
from tests.support.logs import ClaudeLog
from tests.support.repositories import repository

SAMPLES = Path(__file__).with_name("format_2")
PATH_COLUMNS = (
    *("turns.project", "sources.project", "candidates.destination", "decisions.destination"),
    *("changed_files.path", "project_activity.path"),
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is a Linux home")


@pytest.fixture
def sample(home, project):
    text = (SAMPLES / "home.json").read_text(encoding="utf-8")
    sample = json.loads(text.replace(MADE_IN, str(home)))
    for name, facts in sample["repositories"].items():
        root = repository(home / "code" / name, facts["remote"])
        os.utime(root / ".git" / "description", ns=(facts["born"], facts["born"]))
    (home / "code" / "笔记").mkdir()
    return sample


def lay_out(home, sample):
    locations = Locations.detect()
    for folder in (home / ".config", locations.data):
        shutil.rmtree(folder, ignore_errors=True)
    for name, content in sample["files"].items():
        write(home / name, content)
    database = gzip.decompress((SAMPLES / "home.db.gz").read_bytes())
    with closing(sqlite3.connect(write(locations.data / "soul.db", database))) as opened, opened:
        for table, column in (name.split(".") for name in PATH_COLUMNS):
            sql = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
            opened.execute(sql, (MADE_IN, str(home)))
        opened.execute("UPDATE candidates SET seen_at = ?", (time.time(),))


def assert_reads_as_it_did(sample, cli):
    for command, printed in sample["printed"].items():
        if isinstance(printed, str):
            assert cli(*command.split()).out == printed
        elif command == "project list":
            assert released_keys(cli(*command.split(), "--json").json) == printed
        elif command.startswith("guard list"):
            guards = cli(*command.split(), "--json").json
            assert [{key: guard[key] for key in printed[0]} for guard in guards] == printed
        else:
            assert cli(*command.split(), "--json").json == printed


def test_everything_reads_as_it_did_before_a_scan_and_after(sample, home, cli, soul):
    lay_out(home, sample)
    for _ in range(2):
        assert_reads_as_it_did(sample, cli)
        assert cli("scan").err == ""
    ClaudeLog(home, home / "code" / "secret").turn("Price another merger.")
    assert soul.upkeep.scan().turns == len(sample["printed"]["history --all"])
    assert cli("undo").status == 0
    assert "French" in cli("candidates", "--project", home / "code" / "drafts").out


def test_its_lines_keep_their_origins_and_guards_also_when_reworded(sample, home, soul, project):
    lay_out(home, sample)
    blog, text = OnlyMe(home / "code" / "blog"), "In this repo, always write footers in French."
    assert origin_of(soul, "My port is 4100.", OnlyMe(project)).sources == ()
    (source,) = origin_of(soul, text, blog).sources
    assert source.agent == "claude"
    move(soul, text, blog, ABOUT_YOU)
    assert origin_of(soul, text, ABOUT_YOU).sources == (source,)
    (before,) = soul.guards.all()
    write(soul.memory.file_of(OnlyMe(project)), "- Never use `yarn` here!\n")
    (after,) = soul.guards.all()
    assert (before.is_on, after.is_on, after.guard.id) == (True, True, before.guard.id)


def test_a_kill_at_any_step_of_the_upgrade_loses_nothing(sample, home, cli):
    path, formats = Locations.detect().data / "soul.db", set()
    for last in range(1, 1000):
        lay_out(home, sample)
        status = subprocess.call([sys.executable, "-c", DYING, str(last)])
        formats.add(format_of(path))
        for command in ("candidates", "history --all", "history --project ~/code/store"):
            assert cli(*command.split(), "--json").json == sample["printed"][command]
        if status != -signal.SIGKILL:
            break
    assert (status, formats) == (0, {2, 3})


def test_a_kill_while_the_lists_are_upgraded_loses_nothing(sample, home, cli):
    scanning = DYING.replace("connection.set_trace_callback(step)", "pass")
    scanning += "from soul.__main__ import main; main(['scan'])"
    for last in range(1, 1000):
        lay_out(home, sample)
        status = subprocess.call([sys.executable, "-c", scanning, str(last)])
        assert_reads_as_it_did(sample, cli)
        if status != -signal.SIGKILL:
            break
    assert (status, last > 3) == (0, True)


def test_two_owners_repositories_that_it_took_for_one_are_parted(sample, home, cli):
    lay_out(home, sample)
    store = home / "code" / "store"
    config = store / ".git" / "config"
    config.write_text(config.read_text().replace("team/shop", "globex/shop"))
    assert "looks like ~/code/shop" in cli("scan").err
    assert "4100" not in cli("prefix", "--project", store).out
    assert "4100" in cli("prefix", "--project", home / "code" / "shop").out


def test_its_export_opens_whole(home, cli):
    printed = json.loads((SAMPLES / "home.json").read_text(encoding="utf-8"))["printed"]
    assert cli("import", SAMPLES / "export.jsonl").status == 0
    for command in ("candidates", "candidates --dismissed", "history --all"):
        assert cli(*command.split(), "--json").json == printed[command]
    settings = ("path", "name", "sandbox", "watched", "referenceDirs")
    now, then = (
        [[project[key] for key in settings] for project in projects]
        for projects in (cli("project", "list", "--json").json, printed["project list"])
    )
    assert now == then
