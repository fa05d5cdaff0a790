"""Take generated blocks out of a message that also holds typed text."""

import re

REQUEST_TAGS = ("user-request", "user_query")  # a wrapper keeps the typed words in these

_ATTRIBUTES = r"(?: [^<>\n]{0,500})?"
_COMPOUND_TAG = r"[a-z]++(?:[_-][a-z]++)++"
_WHOLE_BLOCK = re.compile(rf"<({_COMPOUND_TAG})[ >]")
_FIRST_BLOCK = re.compile(
    rf"(?s)<({_COMPOUND_TAG}){_ATTRIBUTES}>.*?</\1>(?:[ \t]*\n(?:\s*---\n)*\s*|\Z)"
)
_LAST_CLOSING = re.compile(rf"</({_COMPOUND_TAG})>")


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


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def is_one_block(text: str) -> bool:
    """Whether the text is a single `<some_tag>` block, as every new kind of injection has been."""
    opening = _WHOLE_BLOCK.match(text)
    if not opening or any(f"<{tag}>" in text for tag in REQUEST_TAGS):
        return False
    return text.endswith(f"</{opening[1]}>") and not without_outer_blocks(text)


def without_outer_blocks(text: str) -> str:
    """Plugins set their `<some_tag>` blocks on lines of their own, before or after the prompt."""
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
