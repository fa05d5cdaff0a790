import html
import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from soul.model.base.locations import soul_command
from soul.model.memory.destinations import RULES
from soul.model.projects.project import Reference
from tests.model.briefing.helpers import connect, injected, read, write
from tests.support.logs import ClaudeLog

ABOUT_YOU = "<system_memory>\nI use pnpm.\n</system_memory>\n\n"


@pytest.fixture(autouse=True)
def _about_you(soul):
    write(soul.memory.about_you_file, "I use pnpm.")


def notices(soul):
    return " ".join(str(notice.message) for notice in soul.storage.notices.all())


def run_hook(*arguments, request=b"{}"):
    command = [*soul_command(), "hook", *arguments]
    return subprocess.run(command, input=request, cwd=Path.home(), capture_output=True, check=False)


def test_a_project_adds_its_prompt_references_state_and_turns(soul, cli, home, project):
    references = (Reference(home / "docs", "API\nnotes"), Reference(home / "old"))
    soul.memory.projects.update(project, lambda now: replace(now, reference_dirs=references))
    soul.memory.set_extra_prompt(soul.memory.projects.get(project), "Mind the tills.")
    write(project / "SESSION_STATE.md", "---\ntask: Move to cents\n---\n")
    ClaudeLog(home, project).turn("Round the totals", "Rounded them.")
    soul.upkeep.scan()
    text = injected(soul, "claude", cwd=project)
    assert text == cli("prefix").out
    assert text.startswith(
        f"{ABOUT_YOU}<project_prompt>\nMind the tills.\n</project_prompt>\n\n"
        "<reference_directories>\nReference directories (read-only):\n"
        f"- {home / 'docs'} — API notes\n- {home / 'old'}\n"
    )
    assert "task: Move to cents\n</session_state>\n\n<recent_turns>" in text
    assert "[Turn 1] " in text
    cli("settings", "set", "recentTurnsBudget", "0")
    assert "recent_turns" not in injected(soul, "claude", cwd=project)


def test_a_continued_session_gets_its_own_turns(soul, home, project):
    mine = ClaudeLog(home, project).turn("Round the totals")
    ClaudeLog(home, project).turn("Paint the buttons")
    soul.upkeep.scan()
    call = {"cwd": project, "session_id": mine.session}
    assert "buttons" in injected(soul, "claude", source="startup", **call)
    after_compaction = injected(soul, "claude", source="compact", **call)
    assert "totals" in after_compaction
    assert "buttons" not in after_compaction


def test_a_resumed_session_gets_only_what_it_does_not_hold(soul, home, project):
    log = write(home / "log.jsonl", json.dumps({"content": ABOUT_YOU}) + "\n")
    write(soul.memory.file_of(RULES), "New rule.")
    call = {"cwd": project, "source": "resume", "transcript_path": log}
    assert injected(soul, "claude", **call) == "<rules>\nNew rule.\n</rules>\n\n"
    write(log, read(log) + '{"subtype":"compact_boundary"}\n')
    assert injected(soul, "claude", **call).startswith(ABOUT_YOU)


def test_the_hook_catches_up_with_an_edit_made_while_soul_was_closed(soul, home, project):
    connect(soul, "codex")
    write(soul.memory.about_you_file, "I use bun.")
    assert "bun" in injected(soul, "codex", cwd=project)
    assert "bun" in read(home / ".codex/AGENTS.md")
    assert injected(soul, "codex", cwd=project) == ""


def test_a_delivery_is_dated(soul, clock, project):
    assert soul.connections.status("claude").last_delivery is None
    clock.advance(days=2)
    injected(soul, "claude", cwd=project)
    assert soul.connections.status("claude").last_delivery == pytest.approx(clock(), abs=60)


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"",
        b"[]",
        b"\xff\xfe{",
        b"[" * 100_000,
        b'{"cwd": "a\\u0000b"}',
        b'{"cwd": "/gone/\\ud800"}',
    ],
    ids=range(6),
)
def test_bad_input_still_delivers_the_files_and_leaves_a_note(soul, request_bytes):
    done = run_hook("claude", "start", request=request_bytes)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] == ABOUT_YOU
    assert "Claude Code" in notices(soul)


@pytest.mark.parametrize(
    "arguments", [(), ("--new",), ("nobody", "start"), ("claude", "later", "--flag", "x")]
)
def test_a_command_line_from_another_version_never_blocks(arguments):
    done = run_hook(*arguments)
    assert (done.returncode, done.stdout) == (0, b"")


def test_a_missing_folder_is_noted_until_a_hook_succeeds(soul, home, project):
    assert injected(soul, "claude", cwd=home / "gone") == ABOUT_YOU
    assert "gone" in notices(soul)
    injected(soul, "claude", cwd=project)
    assert notices(soul) == ""


def test_a_damaged_database_does_not_stop_the_files(soul, project):
    write(soul.storage.database.path, b"not a database" * 100)
    assert injected(soul, "claude", cwd=project) == ABOUT_YOU
    assert "damaged" in notices(soul)


def test_a_locked_database_does_not_stop_the_files(soul, project):
    soul.upkeep.scan()
    soul.storage.close()
    with closing(sqlite3.connect(soul.storage.database.path)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert injected(soul, "claude", cwd=project) == ABOUT_YOU
    assert "locked" in notices(soul)


@pytest.mark.parametrize(
    ("key", "channel", "sender", "is_owner"),
    [
        ("agent:main:main", None, None, True),
        ("agent:main:main", "webchat", "control-ui", True),
        ("agent:main:main", "telegram", "42", True),
        ("agent:main:main", "telegram", "7", False),
        ("agent:main:main", "discord", "42", False),
        ("agent:main:main", "telegram", None, False),
        ("agent:main:telegram:group:9", "telegram", "42", False),
        ("agent:main:telegram:direct:7", None, None, False),
    ],
)
def test_openclaw_gives_memory_to_the_owner_alone(soul, project, key, channel, sender, is_owner):
    call = {"session_key": key, "channel": channel, "sender": sender}
    given = injected(soul, "openclaw", cwd=project, owners=["telegram:42", "*"], **call)
    assert given == (ABOUT_YOU if is_owner else "")


def test_an_openclaw_subagent_gets_the_project_but_nothing_personal(soul, project):
    write(project / "AGENTS.md", "Prices are in cents.")
    given = injected(soul, "openclaw", cwd=project, session_key="agent:main:subagent:1")
    assert given == "<project_memory>\nPrices are in cents.\n</project_memory>\n\n"


def test_openclaws_reminder_before_a_compaction_is_an_option(soul, cli, project):
    assert injected(soul, "openclaw", cwd=project, trigger="memory") == ABOUT_YOU
    cli("settings", "set", "openclawStateReminder", "true")
    assert "SESSION_STATE.md" in injected(soul, "openclaw", cwd=project, trigger="memory")
    assert injected(soul, "openclaw", cwd=project, trigger="user") == ABOUT_YOU


@pytest.mark.parametrize(
    ("later_line", "is_given_again"),
    [
        ({"$patch": {"removeIds": ["first"]}}, False),
        ({"$patch": {"removeIds": ["first", "second"]}}, True),
        ({"$rewindTo": "third"}, False),
        ({"$rewindTo": "first"}, True),
    ],
)
def test_gemini_is_given_the_state_again_only_once_it_has_lost_it(
    soul, home, project, later_line, is_given_again
):
    connect(soul, "gemini")
    write(project / "SESSION_STATE.md", "---\ntask: Move to cents\n---\n")
    given = html.escape(injected(soul, "gemini", cwd=project), quote=False)
    lines = [
        {"id": "first", "content": "Hello"},
        {"id": "second", "content": [{"text": f"<hook_context>{given}</hook_context>"}]},
        {"id": "third", "content": "Done."},
        later_line,
    ]
    log = "\n".join(json.dumps(line, separators=(",", ":")) for line in lines)
    again = injected(soul, "gemini", cwd=project, transcript_path=write(home / "log.jsonl", log))
    assert ("Move to cents" in again) == is_given_again
