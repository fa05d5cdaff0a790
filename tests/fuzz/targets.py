"""What must hold for any input to each parser. An exception is a finding."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from soul.model.agents.formats import markdown
from soul.model.agents.formats.json_edit import JsonText
from soul.model.agents.formats.jsonc import JSON5, JSONC, STRICT
from soul.model.agents.logs.reader import Log, LogError
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.opencode import messages
from soul.model.agents.registry import SPECS, agent_named
from soul.model.history.records import TurnRecord
from soul.model.memory.markdown.carrying import passages_of
from soul.model.memory.markdown.insertion import insert_line
from soul.model.memory.markdown.outline import Outline
from soul.model.state import front_matter, syntax

LINE = "Keep the zebra happy."


def as_text(data: bytes) -> str:
    """As the write path hands a file on."""
    return data.decode("utf-8", "replace").replace("\r", "")


def jsonc(data: bytes) -> None:
    for dialect in (STRICT, JSONC, JSON5):
        try:
            settings = JsonText(as_text(data), dialect)
        except ValueError:
            continue
        before = settings.get(())
        if "zebra" in before:
            continue
        added = settings.append(("zebra", "list"), 1)
        assert repr(added.get(())) == repr(before | {"zebra": {"list": [1]}})
        assert repr(added.remove(("zebra", "list", 0)).get(())) == repr(before)
        for key in [key for key, value in before.items() if value is not None][:3]:
            others = {name: value for name, value in before.items() if name != key}
            assert repr(settings.remove((key,)).get(())) == repr(others)


def state_file(data: bytes) -> None:
    text = as_text(data)
    try:
        front = front_matter.locate(text)
    except front_matter.BrokenStateError:
        return
    if front and (entries := front_matter.simple_entries(text, front)) is not None:
        assert entries == [pair.entry for pair in syntax.parse(text, front)]
    elif front:
        with suppress(front_matter.BrokenStateError):
            syntax.parse(text, front)


def markers(data: bytes) -> None:
    text = as_text(data)
    with_block = markdown.with_block(text, LINE)
    assert markdown.block_content(with_block) == LINE
    assert markdown.BEGIN not in markdown.strip_block(with_block) or markdown.BEGIN in text
    assert len(markdown.blank_block(text)) == len(text)
    markdown.import_names(markdown.quote_mentions(text))
    list(passages_of(text))
    if LINE not in text:
        lines = iter(insert_line(text, LINE).split("\n"))
        assert all(line in lines for line in Outline(text).lines)


def log_file(agent: str, data: bytes) -> None:
    transcript = Transcript(SPECS[agent])
    with tempfile.TemporaryDirectory() as folder, suppress(LogError):
        path = Path(folder, "project", "chats", "session-1.jsonl")
        path.parent.mkdir(parents=True)
        path.write_bytes(data)
        agent_named(agent).logs.read(Log(str(path), "", "", len(data), 0), transcript)
    store(transcript)


def opencode_rows(data: bytes) -> None:
    """A line is a message, with its parts after tabs. SQLite's own format is not Soul's to test."""

    def rows() -> Iterator[messages.LogMessage]:
        for info, *parts in (line.split(b"\t") for line in data.split(b"\n")):
            if decoded := messages.decode_info(info):
                yield messages.LogMessage(
                    decoded, [*filter(None, map(messages.decode_part, parts))]
                )

    transcript = Transcript(SPECS["opencode"])
    messages.read_session("session", "/shop", rows(), transcript)
    store(transcript)


def store(transcript: Transcript) -> None:
    """All that a scan does with what was read, short of the database."""
    for turn in transcript.take()[0]:
        msgspec.json.encode(TurnRecord.of(transcript.agent, None, turn))
    msgspec.json.encode(transcript.cursor)


TARGETS = {
    "jsonc": jsonc,
    "front-matter": state_file,
    "markers": markers,
    "opencode": opencode_rows,
    **{
        agent: partial(log_file, agent)
        for agent in ("claude", "codex", "gemini", "openclaw", "copilot", "cursor")
    },
}
