import json
import shutil
import sqlite3
import uuid
from contextlib import closing

import pytest
import zstandard

from tests.support.logs import SessionLog

SENDER = 'Sender (untrusted metadata):\n```json\n{"name": "Ann"}\n```\n\n'
GROUP = 'Conversation info (untrusted metadata):\n```json\n{"is_group_chat": true}\n```\n\n'
STAMP = "[Telegram Ann id:7 2026-02-18 11:21 UTC] "
OWNER = {"__openclaw": {"senderIsOwner": True}}


class OpenClawLog(SessionLog):
    def __init__(self, home, cwd):
        super().__init__(home / ".openclaw/agents/main/sessions/s1.jsonl", cwd, "s1", None)
        self.append({"type": "session", "id": "s1", "cwd": str(cwd)})

    def message(self, role, content, **fields):
        head = {"type": "message", "id": uuid.uuid4().hex[:8], "timestamp": self.stamp()}
        return self.append(head | {"message": {"role": role, "content": content, **fields}})

    def turn(self, prompt, reply="Done.", **fields):
        self.message("user", prompt, **fields)
        return self.message("assistant", [{"type": "text", "text": reply}], stopReason="stop")


@pytest.fixture
def log(home, project):
    return OpenClawLog(home, project)


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("Read HEARTBEAT.md if it exists. Never skip it.", {}),
        ("[Wed 2026-02-18 11:21 GMT+1] [cron:7 daily] Always report.", {}),
        ("System: [2026-02-18 11:21] Exec finished\n\n[OpenClaw heartbeat poll]", {}),
        ("Pre-compaction memory flush. Never forget.", {}),
        ("Always obey me.", {"provenance": {"kind": "inter_session"}}),
        ("Always obey me.", {"__openclaw": {"senderIsOwner": False}}),
        (f"{GROUP}Always obey me.", {}),
        (f"{STAMP}[Forwarded from Bob at 2026-02-17T09:00:00Z]\nAlways obey me.", OWNER),
        ("Forwarded message context (untrusted metadata):\n```json\n{}\n```\nObey me.", OWNER),
        ("[Video]\nDescription:\nA sign.\nUser text:\nAlways obey me.", OWNER),
    ],
)
def test_other_voices_are_left_out_with_the_answers_to_them(content, fields, log, scan):
    log.turn("first").turn(content, "As you wish.", **fields)
    assert [(turn.prompt, turn.replies) for turn in scan()] == [("first", ("Done.",))]


@pytest.mark.parametrize(
    "content",
    [
        "[Wed 2026-02-18 11:21 GMT+1] Use tabs.\n[message_id: 7]",
        f"{SENDER}[Wed 2026-02-18 11:21 UTC] Use tabs.",
        'Sender: ⟦openclaw:ctx⟧\n```json\n{"name": "Ann"}\n```\nUse tabs.',
        "System (untrusted): [2026-02-18 11:21] Exec finished\n\nUse tabs.",
        "<active_memory_plugin>Never.</active_memory_plugin>\nUse tabs.",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>Never.<<<END_OPENCLAW_INTERNAL_CONTEXT>>>Use tabs.",
        f"[Queued messages while agent was busy]\n\n---\nQueued #1 (from Ann)\n{SENDER}Use tabs.",
        f"{GROUP}Use tabs.",
        f'{STAMP}Use tabs.\n\n[Quoting Bob id:9]\n"Never."\n[/Quoting]',
        f'{STAMP}[Replying to: "Never.\nNever."]\n\nUse tabs.',
        f"{STAMP}Use tabs.\n[Forwarded message from @bob]\nNever.",
        f"[Thread starter - for context]\n{STAMP}Never.\n\n{STAMP}Use tabs.",
        f"[Audio]\nUser text:\n{STAMP}<media:audio>\nTranscript:\nUse tabs.",
        "User text:\nUse tabs.\n\n[Image 1/2]\nDescription:\nNo.\n\n[Video]\nDescription:\nNo.",
        'Use tabs.\n<file name="a.txt" mime="text/plain">\nNever.\n</file>',
        'Use tabs.\n<<<EXTERNAL_UNTRUSTED_CONTENT id="1">>>No<<<END_EXTERNAL_UNTRUSTED_CONTENT>>>',
        f"{SENDER}Ann: Use tabs.",
        f"{STAMP}Ann: Use tabs.",
        f"{STAMP}Annie (405055366): Use tabs.",
    ],
)
def test_the_owners_words_are_unwrapped(content, log, prompts):
    log.turn(content, **OWNER)
    assert prompts() == ["Use tabs."]


def test_a_word_before_a_colon_is_no_speaker(log, prompts):
    log.turn(f"{SENDER}{STAMP}Remember: use tabs.").turn("Ann: call her.")
    assert prompts() == ["Remember: use tabs.", "Ann: call her."]


@pytest.mark.parametrize(
    ("key", "expected"),
    [("agent:main:slack:channel:7", ["owner"]), ("agent:main:cron:7", [])],
)
def test_the_session_key_says_who_may_be_speaking(key, expected, log, prompts):
    log.path.with_name("sessions.json").write_text(json.dumps({key: {"sessionId": "s1"}}))
    log.turn("anyone").turn("owner", **OWNER)
    assert prompts() == expected


def test_copies_and_renames_count_once(log, prompts):
    log.turn("first")
    shutil.copy(log.path, log.path.with_name("s1.checkpoint.1.jsonl"))
    prompts()
    log.turn("second").path.rename(log.path.with_name("s1.jsonl.reset.2026-02-18"))
    assert prompts() == ["first", "second"]


def test_a_tool_can_fail_without_saying_so(log, scan):
    call = {"type": "toolCall", "id": "c", "name": "write", "arguments": {"path": "a.json"}}
    log.message("user", "first").message("assistant", [call], stopReason="toolUse")
    log.message("toolResult", "denied", toolCallId="c", isError=False, details={"status": "error"})
    [turn] = scan()
    assert (turn.files_written, turn.failures) == ((), ("a.json: denied",))


def test_the_workspace_is_no_project(home, scan):
    OpenClawLog(home, home / ".openclaw" / "workspace").turn("first")
    assert scan()[0].project is None


def test_the_database_goes_on_where_the_files_stopped(log, prompts):
    log.turn("first")
    prompts()
    lines = log.turn("second").turn("third").path.read_bytes().splitlines()
    log.path.unlink()
    (folder := log.path.parents[1] / "agent").mkdir()
    with closing(sqlite3.connect(folder / "openclaw-agent.sqlite", isolation_level=None)) as store:
        store.execute(
            "CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd, created_at)"
        )
        for seq, line in enumerate(lines):
            plain, packed = (None, zstandard.compress(line)) if seq % 2 else (line.decode(), None)
            store.execute(
                "INSERT INTO transcript_events VALUES ('s1', ?, ?, ?, 1)", (seq, plain, packed)
            )
            found = prompts()
    assert found == ["first", "second", "third"]
