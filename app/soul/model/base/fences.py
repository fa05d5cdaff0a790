"""Recognises fenced code, a line at a time."""

import re

from msgspec import Struct

FENCE_MARKS = r"`{3,}|~{3,}"
_FENCE = re.compile(FENCE_MARKS)


class Fence(Struct, frozen=True):
    """A line around its first run of fence marks."""

    before: str
    marks: str
    after: str

    @property
    def language(self) -> str:
        return next(iter(self.after.split()), "")


def find_fence(line: str) -> Fence | None:
    """Find a fence anywhere in a line: in a chat, people open one after their words."""
    found = _FENCE.search(line)
    return found and Fence(line[: found.start()], found[0], line[found.end() :])


def opening_fence(line: str) -> Fence | None:
    """Find a fence that opens a block in Markdown: first on its line, and no code span."""
    fence = find_fence(line)
    if not fence or fence.before.strip() or (fence.marks[0] == "`" and "`" in fence.after):
        return None
    return fence


def closes_fence(line: str, marks: str) -> bool:
    """Whether a line is a bare fence of the same character, and at least as long."""
    fence = opening_fence(line)
    return fence is not None and fence.marks.startswith(marks) and not fence.after.strip()


def without_code_blocks(text: str) -> str:
    """Remove fenced code. A block that is never closed runs to the end."""
    if not _FENCE.search(text):
        return text
    prose, marks = [], ""
    for line in text.split("\n"):
        if marks:
            marks = "" if closes_fence(line, marks) else marks
        elif fence := opening_fence(line):
            marks = fence.marks
        else:
            prose.append(line)
    return "\n".join(prose)
