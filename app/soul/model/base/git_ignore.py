"""What git ignores, judged without starting it. In doubt, a file counts as ignored."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from soul.model.base.git_files import small_text


def is_ignored(path: Path, top: Path, lists: Iterable[Path]) -> bool:
    """`lists` hold rules for the whole checkout, besides those in each .gitignore."""
    folders = (folder for folder in path.parents if folder.is_relative_to(top))
    sources = [*((top, file) for file in lists), *((at, at / ".gitignore") for at in folders)]
    return any(
        ignores(rule, path.relative_to(folder).parts)
        for folder, file in sources
        for rule in ignore_rules(small_text(file))
    )


def ignore_rules(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line[:1] not in ("", "#", "!")]


def ignores(rule: str, parts: tuple[str, ...]) -> bool:
    pattern = rule.strip("/").replace("**/", "*")
    if "/" not in pattern:
        return any(fnmatchcase(part, pattern) for part in parts)
    path = "/".join(parts)
    return fnmatchcase(path, pattern) or fnmatchcase(f"{path}/", f"{pattern.removesuffix('/*')}/*")
