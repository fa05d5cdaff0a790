"""Paths that a memory file names, and that agents have kept looking for in vain."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from soul.model.base.messages import Message, Plural
from soul.model.base.paths import exists
from soul.model.memory.checks.mentions import Mention
from soul.model.memory.checks.paths import Surroundings, dead_path
from soul.model.memory.checks.problems import Problem, line_fix
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.tree import Tree

# Each call that failed for a missing path: its turn, and the paths that it names.
FailedLookups = Sequence[tuple[str, frozenset[str]]]

FEWEST_TURNS = 2
CLOSE_NAME = 0.85
NAME_OR_PATH = re.compile(r"(?:\./)?([\w.-]*\w(?:[./][\w.-]*\w)+|\.\w+|[\w.-]+(?=/))/?")


def sought_in_vain(
    outline: Outline,
    found: Iterable[Mention],
    around: Surroundings,
    failed_lookups: Callable[[], FailedLookups],
) -> Iterator[Problem]:
    failed_lookups = cache(failed_lookups)
    for mention in found:
        named = NAME_OR_PATH.fullmatch(mention.text) if mention.form != "shell" else None
        if not named or ".." in named[1] or _is_there(path := named[1], around):
            continue
        turns = [
            turn
            for turn, sought in failed_lookups()
            if any(_is_lost(path, one, around.tree) for one in sought)
        ]
        if len(set(turns)) >= FEWEST_TURNS:
            span = range(mention.start + named.start(1), mention.start + named.end(1))
            yield _problem(outline, mention, span, path, len(turns), around)


def _is_lost(path: str, sought: str, tree: Tree) -> bool:
    """Whether `sought` leads to `path` or through it, at a place that git does not ignore."""
    start, is_found, _ = f"/{sought}/".partition(f"/{path}/")
    if not is_found:
        return False
    place = tree.root / start[1:] / path
    return not tree.may_be_absent(place if place.is_relative_to(tree.root) else tree.root / path)


def _is_there(path: str, around: Surroundings) -> bool:
    """Whether it exists, be it as the end of a longer path."""
    tree, parts = around.tree, Path(path).parts
    starts = (around.folder, around.governed, tree.root, *around.references)
    return any(exists(start / path) for start in starts) or any(
        found.parts[-len(parts) :] == parts for found in tree.named(parts[-1])
    )


def _problem(
    outline: Outline, mention: Mention, span: range, path: str, count: int, around: Surroundings
) -> Problem:
    # A folder of the same name elsewhere is seldom the one that was meant.
    problem = dead_path(outline, mention, span, path, around if Path(path).suffix else None)
    message = Plural(
        "Agents looked for {path} {count} time and failed.",
        "Agents looked for {path} {count} times and failed.",
        count,
        path=path,
    )
    folder, slash, name = path.rpartition("/")
    beside = [Path(one).name for one in around.tree.completions(f"{folder}{slash}{name[:1]}")]
    for close in get_close_matches(name, beside, 1, CLOSE_NAME):
        line, meant = outline.lines[mention.line], f"{folder}{slash}{close}"
        rows, new = (
            range(mention.line, mention.line + 1),
            line[: span.start] + meant + line[span.stop :],
        )
        fix = line_fix(Message("Change to {name}", name=meant), outline.lines, rows, [new])
        return replace(problem, message=message, fix=fix)
    return replace(problem, message=message)
