import json
import shutil

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.memory.destinations import ProjectMemory
from soul.model.upkeep.transfer import export_file
from soul.model.upkeep.transfer.export_file import ExportLine
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.searching import search


def contents(soul):
    database = soul.storage.database
    tables = ("candidates", "sources", "wordings", "clones", "forgotten_turns")
    rows = [sorted(map(tuple, database.rows(f"SELECT * FROM {t}")), key=repr) for t in tables]
    return soul.history.catalog.turns(), rows, soul.memory.projects.all()


@pytest.fixture
def exported(home, project, soul, tmp_path):
    ClaudeLog(home, project).turn("Always use pnpm, never npm.").turn("记住：提交信息用中文")
    soul.upkeep.scan()
    soul.history.rewrite_summary(soul.history.catalog.turns()[0].id, "Chose Chinese commits.")
    soul.memory.projects.update(project, lambda old: replace(old, name="Tea shop"))
    soul.upkeep.transfer.export(tmp_path / "soul.jsonl")
    return tmp_path / "soul.jsonl"


@pytest.fixture
def other(soul, tmp_path):
    """Soul on another machine."""
    place = tmp_path / "other"
    with Soul(replace(soul.storage.locations, home=place, config=place, data=place)) as other:
        yield other


def test_an_export_carries_everything_and_a_second_import_changes_nothing(soul, other, exported):
    assert other.upkeep.transfer.import_(exported) > 0
    assert other.upkeep.transfer.import_(exported) == 0
    assert soul.upkeep.transfer.import_(exported) == 0
    assert contents(other) == contents(soul)
    assert len(search(other.history.catalog, "提交")) == 1


def test_decisions_travel(soul, other, exported):
    first, second = soul.inbox.pending()
    soul.inbox.decisions.dismiss([first])
    soul.upkeep.transfer.export(exported)
    other.upkeep.transfer.import_(exported)
    assert [candidate.id for candidate in other.inbox.pending()] == [second.id]


def test_an_export_survives_windows_line_endings(soul, other, exported):
    exported.write_bytes(b"\xef\xbb\xbf" + exported.read_bytes().replace(b"\n", b"\r\n"))
    other.upkeep.transfer.import_(exported)
    assert contents(other) == contents(soul)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: data.rindex(b'{"sha256')], "its end is missing"),
        (lambda data: data[:-30], "line"),
        (lambda data: data.replace(b"pnpm", b"yarn"), "checksum does not match"),
        (lambda data: data + data, "checksum does not match"),
        (lambda data: data.replace(b'"version":3', b'"version":4'), "newer Soul"),
        (lambda data: data.replace(b'"projects":[', b'"projects":' + b"[" * 99_999), "line 2"),
        (lambda data: b"", "not an export"),
    ],
)
def test_a_damaged_file_changes_nothing(damage, cause, other, exported):
    before = contents(other)
    exported.write_bytes(damage(exported.read_bytes()))
    with pytest.raises(SoulError, match=cause):
        other.upkeep.transfer.import_(exported)
    assert contents(other) == before


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("logs", {"path": "a"}),
        ("project_activity", {"path": "a", "last_used": "soon"}),
        ("project_activity", {"path": "a"}),
        ("project_activity", {"path) --": "a"}),
    ],
)
def test_a_row_that_does_not_fit_undoes_the_whole_import(table, row, other, exported):
    before = contents(other)
    export_file.write(exported, [*export_file.read(exported), ExportLine(table=table, row=row)])
    with pytest.raises(SoulError, match=f"does not fit {table}"):
        other.upkeep.transfer.import_(exported)
    assert contents(other) == before


def test_an_export_never_replaces_another_kind_of_file(soul, project):
    (project / "AGENTS.md").write_text("Mine.")
    with pytest.raises(SoulError, match="left alone"):
        soul.upkeep.transfer.export(project / "AGENTS.md")
    assert (project / "AGENTS.md").read_text() == "Mine."


@pytest.mark.parametrize("what", ["session", "project", "everything"])
def test_forgetting_leaves_no_trace_and_lasts(what, home, project, soul):
    history = soul.history
    log = CodexLog(home, project).turn("Always deploy with zqxwvk.", "It is zqxwvk.")
    ClaudeLog(home, home / "other").turn("Keep this.")
    soul.upkeep.scan()
    files = list(soul.storage.locations.data.glob("soul.db*"))
    assert any(b"zqxwvk" in file.read_bytes() for file in files)
    log.turn("Not yet read: zqxwvk")
    chosen = {"session": log.session, "project": project, "everything": True}[what]
    assert soul.upkeep.forget(**{what: chosen}) == (3 if what == "everything" else 2)
    for file in files:
        assert b"zqxwvk" not in file.read_bytes()
        assert log.session.encode() not in file.read_bytes()
    shutil.copy(log.path, log.path.with_name("rollout-copy.jsonl"))
    log.turn("Said afterwards.")
    soul.upkeep.scan()
    kept = {"Said afterwards."} | (set() if what == "everything" else {"Keep this."})
    assert {turn.prompt for turn in history.catalog.turns()} == kept
    assert search(history.catalog, "zqxwvk") == []


def test_an_import_brings_back_what_was_forgotten(soul, exported):
    before = contents(soul)
    soul.upkeep.forget(everything=True)
    soul.upkeep.transfer.import_(exported)
    assert contents(soul) == before


def test_each_line_of_an_export_is_json(exported):
    header, *_, end = map(json.loads, exported.read_bytes().splitlines())
    assert (header, list(end)) == ({"format": "soul-export", "version": 3}, ["sha256"])


@pytest.mark.parametrize("is_here_already", [False, True])
def test_one_line_for_two_projects_travels_as_two_cards(
    is_here_already, soul, other, project, blog, tmp_path
):
    line = "Money is integer cents."
    for root in (project, blog):
        soul.inbox.propose(line, ProjectMemory(root), "codex")
    soul.inbox.decisions.dismiss(soul.inbox.pending(project))
    if is_here_already:
        other.inbox.propose(line, ProjectMemory(blog), "codex")
    soul.upkeep.transfer.export(tmp_path / "soul.jsonl")
    other.upkeep.transfer.import_(tmp_path / "soul.jsonl")
    assert [card.destination.project for card in other.inbox.pending()] == [blog]
    assert [card.destination.project for card in other.inbox.dismissed()] == [project]


def test_forgotten_words_do_not_live_on_through_an_expired_turn(soul, home, project, clock):
    ClaudeLog(home, project, start=clock() - 50 * 86400).turn("Use pnpm, not npm.")
    ClaudeLog(home, project, "new").turn("Remember: always use pnpm instead of npm, please.")
    soul.upkeep.scan()
    assert [card.content for card in soul.inbox.pending()] == ["Always use pnpm instead of npm."]
    soul.storage.settings.update(lambda now: replace(now, retention_days=30))
    soul.upkeep.forget(session="new")
    assert soul.inbox.pending() == []
