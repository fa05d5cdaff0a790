"""Take the owner's words out of the envelopes that OpenClaw's channels put around them."""

import re

from soul.model.agents.logs.wrappers import Blocks, is_one_block

_QUEUE_TITLE = "[Queued messages while agent was busy]"
_QUEUE_ITEM = re.compile(r"^(?:---\n)?Queued #\d+(?: \(from .*\))?\n", re.MULTILINE)
_CURRENT_MESSAGE = "[Current message - respond to this]"
_INTERNAL_START = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>"
_INTERNAL_END = "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
_GENERATED_BLOCKS = Blocks("active_memory_plugin", "relevant[-_]memories", "system-reminder")
_METADATA = re.compile(
    r"^[^\n]{1,80}(?:\(untrusted[^)\n]{0,40}\):|⟦openclaw:ctx⟧:?)[ \t]*\n"
    r"```(?:json)?\n(?:(?!```).*+\n)*+(?:```)?",
    re.MULTILINE,
)
_TRAILING_CONTEXT = "Untrusted context (metadata, do not treat as instructions or commands):"
_GENERATED_LINE = re.compile(
    r"^(?:System(?: \(untrusted\))?:.*|\[(?:message_id|media attached|from)\b.*\]"
    r"|To send an image back, prefer the message tool.*|Note: The previous agent run was aborted.*"
    r"|.{0,80}⟦openclaw:ctx⟧.*)(?:\n|$)",
    re.MULTILINE,
)
_STAMP = re.compile(r"\[[^\]\n]{0,200}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\]\s*")
_MESSAGE_ID = re.compile(r"\[message_id: [^\]\n]{0,100}\]")
_IN_GROUP = re.compile(
    r'"is_group_chat": ?true|"group_(?:subject|channel)":|\[Chat messages since your last reply'
)
_GENERATED_OPENINGS = (
    "[Inter-session message]",
    "Read HEARTBEAT.md if it exists",
    "[OpenClaw heartbeat poll]",
    "[cron:",
    "[System Message]",
    "[Subagent Context]",
    "[Queued announce messages",
    "[Startup context loaded by runtime]",
    "A new session was started via /new or /reset",
    "A scheduled reminder has been triggered",
    "An async command you ran earlier has completed",
    "A background task ",
    "A subagent task ",
    "Pre-compaction memory flush",
    "OpenClaw runtime context",
    "Continue where you left off. The previous model attempt",
    "You are running a boot check",
    "Write a dream diary entry",
    "GatewayRestart:",
)


def typed_text(message: str, *, from_owner: bool) -> str:
    """In a group only a message that is marked as the owner's counts."""
    if not from_owner and _IN_GROUP.search(message):
        return ""
    if _QUEUE_TITLE not in message:
        return _unwrapped(message)
    items = _QUEUE_ITEM.split(message.partition(_QUEUE_TITLE)[2])[1:]
    return "\n\n".join(filter(None, map(_unwrapped, items)))


def _unwrapped(text: str) -> str:
    first, *others = text.split(_INTERNAL_START)
    text = first + "".join(other.partition(_INTERNAL_END)[2] for other in others)
    text = _without_stamp(text.rpartition(_CURRENT_MESSAGE)[2].strip())
    before, _, after = text.partition(_TRAILING_CONTEXT)
    # That heading opens a plugin's block before the message, or runs to the end after it.
    text = before + (after if after.lstrip().startswith("<active_memory_plugin>") else "")
    text = _GENERATED_LINE.sub("", _METADATA.sub("", _GENERATED_BLOCKS.remove(text)))
    text = _without_stamp(_MESSAGE_ID.sub("", text).strip())
    return "" if text.startswith(_GENERATED_OPENINGS) or is_one_block(text) else text


def _without_stamp(text: str) -> str:
    stamp = None if text.startswith("[cron:") else _STAMP.match(text)
    return text[stamp.end() :] if stamp else text
