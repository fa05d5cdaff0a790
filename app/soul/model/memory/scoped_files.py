"""A new rule file that holds only for some of a project's files."""

import json
import re
from collections.abc import Container, Sequence
from itertools import count
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.base.paths import exists
from soul.model.memory.destinations import ProjectFile
from soul.model.memory.imports import imported_files
from soul.model.memory.sharing import sharing_of

FOLDER = ".claude/rules"  # which more agents read by themselves than any other
LONGEST_NAME = 40


def new_scoped_file(root: Path, title: str, taken: Container[str] = ()) -> ProjectFile:
    """Choose a name that no file has, after a section's title."""
    stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:LONGEST_NAME].strip("-") or "rules"
    names = (f"{FOLDER}/{stem}{f'-{number}' * (number > 1)}.md" for number in count(1))
    return next(
        ProjectFile(root, name) for name in names if not (name in taken or exists(root / name))
    )


def require_movable(section: str, source: Path, file: Path) -> None:
    """Raise if the move would give the section to other people, or cost it an import."""
    if imported := imported_files(source, section):
        raise SoulError(
            "The section imports {name}, which only works where it is.", name=imported[0].name
        )
    was_kept, is_kept = (sharing_of(path) == "ignored" for path in (source, file))
    if is_kept and not was_kept:
        raise SoulError("Git ignores {path}, so your team would lose the section.", path=file)
    if (was_kept or ".local" in source.suffixes) and not is_kept:
        raise SoulError(
            "{name} is only for you, and a scoped file would be shared.", name=source.name
        )


def front_matter_for(globs: Sequence[str]) -> str:
    items = "".join(f"  - {json.dumps(glob, ensure_ascii=False)}\n" for glob in globs)
    return f"---\npaths:\n{items}---\n"


def pointer_to(file: ProjectFile, globs: Sequence[str]) -> str:
    """The line that stays behind, for a teammate whose agent does not load such a file."""
    return f"For {', '.join(f'`{glob}`' for glob in globs)}, read `{file.name}`."
