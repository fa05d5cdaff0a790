"""Take out of a message what the clipboard, plugins and hooks put into it, in any agent."""

import re

from soul.model.agents.logs.wrappers import REQUEST_TAGS, Blocks, inside, without_outer_blocks

_PASTED = Blocks("pasted[_-](?:content|text)")
# Orchestrators type into the agent's terminal, and sign what they type.
_SIGNED = re.compile(r"\[[A-Z_]{0,20}_INJECT(?:ED)?\]|<!-- [A-Z_]{1,20}_INTERNAL_[A-Z_]{1,20} -->")
_HOOK_OUTPUT = re.compile(
    r"(?:Operation|Execution) stopped by (?:\w+ )?hook\b"
    r"|(?:Stop|(?:[A-Z][a-z]+){2,})(?::\w+)? (?:operation blocked by hook"
    r"|hook (?:feedback|(?:blocking )?error|success|additional context|stopped continuation)):"
)
_DIVIDER = "\n\n---\n\n"
_BANNER = re.compile(
    r"\[(?:[a-z-]{1,30}-mode\]|[\w +-]{1,40} Reminder\]\n|OM[CX]\b|MAGIC KEYWORD|TODO CONTINUATION"
    r"|SYSTEM (?:DIRECTIVE|REMINDER)|(?:ALL )?BACKGROUND TASK|(?:RALPH|ULTRAWORK) LOOP)"
)
_SKILL_END = re.compile(
    r"^Base directory for this skill: .*\nRelative paths in this skill.*$", re.MULTILINE
)


def own_words(message: str) -> str:
    text = message.strip()
    if "<" in text:
        text = _PASTED.remove(text)
        requests = (inside(tag, text) for tag in REQUEST_TAGS if text.startswith("<"))
        text = next(filter(None, requests), "") or without_outer_blocks(text)
    if _HOOK_OUTPUT.match(text) or ("_IN" in text and _is_signed(text)):
        return ""
    if "Base directory for this skill" in text:
        text = _SKILL_END.split(text)[-1].strip()
    if text.startswith("[") or _DIVIDER in text:
        sections = text.split(_DIVIDER)
        text = _DIVIDER.join(part for part in sections if not _BANNER.match(part.lstrip()))
    return text.strip()


def _is_signed(text: str) -> bool:
    """A signature opens or ends a message. In between, somebody is asking about it."""
    return any(found.start() == 0 or found.end() == len(text) for found in _SIGNED.finditer(text))
