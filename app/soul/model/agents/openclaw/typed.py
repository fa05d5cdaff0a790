"""Take the owner's words out of the envelopes that OpenClaw's channels put around them."""

import re

from soul.model.agents.logs.wrappers import Blocks, is_one_block

_QUEUE_TITLE = "[Queued messages while agent was busy]"
_QUEUE_ITEM = re.compile(r"^(?:---\n)?Queued #\d+(?: \(from .*\))?\n", re.MULTILINE)
_CURRENT_MESSAGE = "[Current message - respond to this]"
_GENERATED_BLOCKS = Blocks(
    "active_memory_plugin", "relevant[-_]memories", "system-reminder", "file"
)
# Each runs from a line that opens it to its end mark, or else to the end of the message.
_ENCLOSED = re.compile(
    r"""<<<(?:BEGIN_)?(OPENCLAW_INTERNAL_CONTEXT|EXTERNAL_UNTRUSTED_CONTENT)\b
        .*?(?:<<<END_\1[^>\n]{0,80}>>>|\Z)
    |\[Replying\ to:\ ".*?(?:"\]|\Z)
    |\[(Replying|Quoting|Quoted|Reply\ chain)\b[^\n]{0,300}\]\n.*?(?:\[/\2[^\]\n]{0,20}\]|\Z)
    |\[Forwarded\ (?:message|from)\b.*""",
    re.VERBOSE | re.DOTALL,
)
_THREAD_CONTEXT = re.compile(r"\[Thread (?:starter|history)\b")
_FORWARDED = re.compile(r"^Forwarded message context\b", re.MULTILINE)
_MEDIA = re.compile(r"^\[(Image|Video|Audio)(?: \d+/\d+)?\]\n", re.MULTILINE)
_MEDIA_TEXT = re.compile(r"^(User text|Description|Transcript):\n", re.MULTILINE)
_PLACEHOLDER = re.compile(r"<media:\w+>(?: \(\d+ \w+\))?|\[message_id: [^\]\n]{0,100}\]")
_SPEAKER = re.compile(r"([^\n:]{1,80}): ")
_ACCOUNT = re.compile(r".*\([+@]?\w*\d{4}\w*\)|\(self\)|ou_\w+")
_METADATA = re.compile(
    r"^[^\n]{1,80}(?:\(untrusted[^)\n]{0,40}\):|⟦openclaw:ctx⟧:?)[ \t]*\n"
    r"```(?:json)?\n(?:(?!```).*+\n)*+(?:```)?",
    re.MULTILINE,
)
_TRAILING_CONTEXT = "Untrusted context (metadata, do not treat as instructions or commands):"
_GENERATED_LINE = re.compile(
    r"^(?:System(?: \(untrusted\))?:.*|\[(?:message_id|media attached|from)\b.*\]"
    r"|\[(?:System:|Sticker\b).*"
    r"|To send an image back, prefer the message tool.*|Note: The previous agent run was aborted.*"
    r"|.{0,80}⟦openclaw:ctx⟧.*)(?:\n|$)",
    re.MULTILINE,
)
_STAMP = re.compile(r"\[[^\]\n]{0,200}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\]\s*")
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
    """Take the owner's words from a message. In a group it must be marked as theirs."""
    if not from_owner and _IN_GROUP.search(message):
        return ""
    if _QUEUE_TITLE not in message:
        return _unwrapped(message)
    items = _QUEUE_ITEM.split(message.partition(_QUEUE_TITLE)[2])[1:]
    return "\n\n".join(filter(None, map(_unwrapped, items)))


def _unwrapped(message: str) -> str:
    if _FORWARDED.search(message):
        return ""
    text = _ENCLOSED.sub("", message).rpartition(_CURRENT_MESSAGE)[2].strip()
    before, _, after = _without_stamp(text).partition(_TRAILING_CONTEXT)
    # That heading opens a plugin's block before the message, or runs to the end after it.
    text = before + (after if after.lstrip().startswith("<active_memory_plugin>") else "")
    text = _GENERATED_LINE.sub("", _METADATA.sub("", _GENERATED_BLOCKS.remove(text))).strip()
    if _THREAD_CONTEXT.match(text):  # only a stamp shows where the message itself begins
        text = next((text[at.start() :] for at in [*_STAMP.finditer(text)][:0:-1]), "")
    text = _without_speaker(_without_stamp(_without_descriptions(text)), message)
    return "" if text.startswith(_GENERATED_OPENINGS) or is_one_block(text) else text


def _without_descriptions(text: str) -> str:
    # A model describes pictures and videos. What was said in a voice note is the person's.
    words, *media = _MEDIA.split(text)
    kept = [words.removeprefix("User text:\n") if media else words]
    for kind, section in zip(media[::2], media[1::2], strict=True):
        caption, *parts = _MEDIA_TEXT.split(section)
        kept.append(caption)
        for label, part in zip(parts[::2], parts[1::2], strict=True):
            if label != "User text" and (kind, label) != ("Audio", "Transcript"):
                break
            kept.append(part)
    return "\n".join(filter(None, (_PLACEHOLDER.sub("", part).strip() for part in kept)))


def _without_speaker(text: str, message: str) -> str:
    # A label is told from "Note: ..." by the envelope, which names the same sender.
    text = text.strip()
    if not (speaker := _SPEAKER.match(text)):
        return text
    envelope, name = message.partition(speaker[0])[0], speaker[1]
    is_named = re.search(
        rf"""[" ]{re.escape(name)}(?:"| id:| \(| [A-Z][a-z]{{2}} \d| \+)""", envelope
    )
    return text[speaker.end() :] if envelope and (is_named or _ACCOUNT.fullmatch(name)) else text


def _without_stamp(text: str) -> str:
    stamp = None if text.startswith("[cron:") else _STAMP.match(text)
    return text[stamp.end() :] if stamp else text
