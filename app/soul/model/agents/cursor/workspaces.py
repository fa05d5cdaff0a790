"""Finds the folder of a workspace. Cursor's transcripts give only a slug of its path."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from soul.model.agents.logs import jsonl
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.reader import LogError
from soul.model.base.git_files import git_folder
from soul.model.base.paths import is_folder, repository_folders

POSSIBLE_FOLDERS = "possible folders"  # among a cursor's notes, where none of them is sure
MOST_UNWRITTEN = 4  # names in one path that have no ASCII letter or digit


class _Trust(msgspec.Struct):
    workspacePath: str = ""


_trust = Decoder(_Trust)


def possible_folders(store: Path, known_folders: Callable[[], Iterable[str]]) -> list[str]:
    """Every folder that the workspace may be. A slug keeps only ASCII letters and digits."""
    with suppress(OSError, LogError):
        if (trust := jsonl.document(store / ".workspace-trusted", _trust)) and trust.workspacePath:
            return [trust.workspacePath]
    slug = _slug(store.name)
    drive, _, below = slug.partition("-")
    top, rest = (f"{drive.upper()}:\\", below) if os.name == "nt" else ("/", slug)
    known = {folder: _slug(folder) for folder in known_folders()}
    fitting = {folder for folder, own in known.items() if own == slug}
    fitting.update(map(str, _on_disk(Path(top), rest, MOST_UNWRITTEN)) if slug else ())
    # A folder that has been deleted since may have been inside any of these, or beside it.
    outer = (folder for folder, own in known.items() if own and slug.startswith(f"{own}-"))
    return sorted(fitting) or ["", *sorted(outer)]


def sure_folder(possible: Sequence[str]) -> str:
    """The one folder among them, or the repository that they are all in. Else nothing."""
    first, *others = possible
    top = Path(first)
    is_one = (
        first and git_folder(top) and all(repository_folders(Path(o))[0] == top for o in others)
    )
    return first if is_one or not others else ""


def _slug(path: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", path.lower()))


def _on_disk(folder: Path, rest: str, unwritten: int) -> Iterator[Path]:
    """The folders below that have the slug `rest`, with some names that leave no mark in it."""
    if not rest:
        yield folder
    with suppress(OSError):
        for child in folder.iterdir():
            step = _slug(child.name)
            fits = f"{rest}-".startswith(f"{step}-") if step else unwritten
            if fits and is_folder(child):
                yield from _on_disk(child, rest[len(step) :].lstrip("-"), unwritten - (not step))
