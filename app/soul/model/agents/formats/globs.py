"""File patterns as the agents write them."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

BRACE_EXPANSIONS = 256


def expand_braces(*patterns: str) -> list[str] | None:
    """Turn `{a,b}/*` into two patterns. None if there are too many to look at."""
    pending, expanded = list(patterns), list[str]()
    while pending and len(expanded) + len(pending) < BRACE_EXPANSIONS:
        pattern = pending.pop()
        if braces := re.search(r"\{([^{}]*)\}", pattern):
            head, tail = pattern[: braces.start()], pattern[braces.end() :]
            pending += (head + choice + tail for choice in braces[1].split(","))
        else:
            expanded.append(pattern)
    return None if pending else expanded


def split_at_commas(text: str) -> list[str]:
    """Part a list of globs or words. A comma in braces belongs to its glob."""
    return [*filter(None, map(str.strip, re.findall(r"(?:\{[^{}]*\}|[^,])+", text)))]


def matches_glob(path: Path, pattern: str) -> bool:
    """Whether a glob matches the whole path. Only `**` crosses folders."""
    names = path.as_posix().split("/")
    return any(_matches(names, one.split("/")) for one in expand_braces(pattern) or ())


def _matches(names: list[str], parts: list[str]) -> bool:
    reached = {0}  # how many names the parts so far can have taken
    for part in parts:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
    return len(names) in reached
