"""Takes generated and pasted blocks out of a message that also holds typed text."""

import re
from collections.abc import Iterable

REQUEST_TAGS = ("user-request", "user_query")  # a wrapper keeps the typed words in these

_ATTRIBUTES = r"(?: [^<>\n]{0,500})?"
_COMPOUND_TAG = r"[a-z]++(?:[_-][a-z]++)++"
_WHOLE_BLOCK = re.compile(rf"<({_COMPOUND_TAG})[ >]")
_FIRST_BLOCK = re.compile(
    rf"(?s)<({_COMPOUND_TAG}){_ATTRIBUTES}>.*?</\1>(?:[ \t]*\n(?:\s*---\n)*\s*|\Z)"
)
_LAST_CLOSING = re.compile(rf"</({_COMPOUND_TAG})>")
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


class Blocks:
    """Finds `<tag>...</tag>` for some tags, in time linear in the text."""

    def __init__(self, *tags: str) -> None:
        self._opening = re.compile(f"<({'|'.join(tags)}){_ATTRIBUTES}>")

    def remove(self, text: str) -> str:
        """An unclosed tag is a cut block at the start of a message, and a mention elsewhere."""
        kept, position, unclosed = [], 0, set()
        for opening in self._opening.finditer(text) if "<" in text else ():
            if opening.start() < position or opening[1] in unclosed:
                continue
            if closing := re.compile(f"</{opening[1]}{_ATTRIBUTES}>").search(text, opening.end()):
                kept.append(text[position : opening.start()])
                position = closing.end()
            elif text[: opening.start()].strip():
                unclosed.add(opening[1])
            else:
                return ""
        return "".join([*kept, text[position:]]).strip()

    def typed_in(self, parts: Iterable[str], openings: tuple[str, ...]) -> str:
        """Join what is left of the parts, less those that are generated altogether."""
        left = filter(None, map(self.remove, parts))
        return "\n\n".join(t for t in left if not (t.startswith(openings) or is_one_block(t)))


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def is_one_block(text: str) -> bool:
    """Whether the text is a single `<some_tag>` block, as every new kind of injection has been."""
    opening = _WHOLE_BLOCK.match(text)
    if not opening or any(f"<{tag}>" in text for tag in REQUEST_TAGS):
        return False
    return text.endswith(f"</{opening[1]}>") and not without_outer_blocks(text)


def without_outer_blocks(text: str) -> str:
    start, end = 0, len(text)
    while block := _FIRST_BLOCK.match(text, start):
        start = block.end()
    while closing := _LAST_CLOSING.fullmatch(text, max(start, text.rfind("<", start, end)), end):
        opening = text.rfind(f"\n<{closing[1]}", start, end)
        if opening < 0:
            break
        end = opening
        while end > start and text[end - 1].isspace():
            end -= 1
    return text[start:end]


def own_words(message: str) -> str:
    """Take out of a message what the clipboard, plugins and hooks put into it, in any agent."""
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
    # A signature opens or ends a message. In between, somebody is asking about it.
    return any(found.start() == 0 or found.end() == len(text) for found in _SIGNED.finditer(text))


_PASTED = Blocks("pasted[_-](?:content|text)")
