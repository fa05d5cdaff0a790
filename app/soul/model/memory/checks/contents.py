"""Checks that need only the text: secrets, hidden text, conflict markers and size."""

import re
from collections.abc import Iterator
from pathlib import Path

from soul.model.base.hidden_text import find_hidden, remove_hidden
from soul.model.base.messages import Message
from soul.model.base.secrets import SECRET_MESSAGES, find_secrets, mask_found
from soul.model.base.text import estimate_tokens
from soul.model.memory.checks.problems import Kind, Problem, TextFix, line_fix
from soul.model.memory.markdown.outline import Outline

SIZE_LIMIT_KIB = 32  # Codex's default, and the lowest of any agent that reads a project's file
CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?|={7}")


def secrets(text: str) -> Iterator[Problem]:
    fix = TextFix(Message("Mask the secrets"), mask_found)
    for start, end, kind, _ in find_secrets(text):
        yield _at(text, start, end, "secret", SECRET_MESSAGES[kind], fix, text[start:end])


def hidden_text(text: str, outline: Outline) -> Iterator[Problem]:
    # One problem a line. Its span takes in a neighbour, or there would be nothing to underline.
    if next(find_hidden(text), None) is None:
        return
    fix = TextFix(Message("Remove the hidden characters"), remove_hidden)
    for number, line in enumerate(outline.lines, 1):
        if spans := list(find_hidden(line)):
            start, end = spans[0][0], spans[-1][1]
            message = Message(
                "This line has hidden characters that agents read, starting with {code}.",
                code=f"U+{ord(line[start]):04X}",
            )
            columns = max(0, start - 1), min(len(line), end + 1)
            yield Problem(number, *columns, "hidden-text", message, fix, subject=line)


def conflict_markers(outline: Outline) -> Iterator[Problem]:
    # A line of equals signs alone is a heading's underline, and a conflict in code an example.
    lines = outline.lines
    in_code = {number for block in outline.code for number in block}
    for markers in _conflicts(lines):
        if in_code.issuperset(markers):
            continue
        span = range(markers[0], markers[-1] + 1)
        base = next((number for number in markers if lines[number][0] == "|"), span.stop)
        base_end = next((number for number in markers if number > base), base)
        dropped = {*markers, *range(base, base_end)}
        kept = [lines[number] for number in span if number not in dropped]
        fix = line_fix(Message("Keep both sides"), lines, span, kept)
        message = Message("A merge conflict was left in the file.")
        width, subject = len(lines[span.start]), "\n".join(lines[span.start : span.stop])
        yield Problem(span.start + 1, 0, width, "conflict-markers", message, fix, subject=subject)


def too_large(text: str, path: Path) -> Iterator[Problem]:
    raw = text.encode("utf-8", "replace")
    if len(raw) <= SIZE_LIMIT_KIB * 1024:
        return
    if path.name.lower().startswith("agents"):
        message = Message(
            "The file passes {limit} KiB here. By default Codex drops the rest.",
            limit=SIZE_LIMIT_KIB,
        )
    else:
        message = Message(
            "The file passes {limit} KiB here, and costs about {tokens} tokens a session.",
            limit=SIZE_LIMIT_KIB,
            tokens=estimate_tokens(text),
        )
    cut = len(raw[: SIZE_LIMIT_KIB * 1024].decode("utf-8", "ignore"))
    yield _at(text, text.rfind("\n", 0, cut) + 1, len(text), "too-large", message)


def _conflicts(lines: list[str]) -> Iterator[list[int]]:
    """The marker lines of each conflict, or of what is left of one."""
    markers: list[int] = []
    for number, line in enumerate(lines):
        if not CONFLICT_MARKER.fullmatch(line):
            continue
        if line[0] == "<" and markers:
            yield markers[:1]
            markers = []
        if markers or line[0] in "<>":
            markers.append(number)
        if line[0] == ">":
            yield markers
            markers = []
    if markers:
        yield markers[:1]


def _at(
    text: str,
    start: int,
    end: int,
    kind: Kind,
    message: Message,
    fix: TextFix | None = None,
    subject: str = "",
) -> Problem:
    """A problem at positions in the whole text, shown on its first line."""
    line_start = text.rfind("\n", 0, start) + 1
    line_end = text.find("\n", start, end)
    columns = start - line_start, (end if line_end < 0 else line_end) - line_start
    return Problem(text.count("\n", 0, start) + 1, *columns, kind, message, fix, subject=subject)
