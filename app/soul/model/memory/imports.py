"""The files that an instruction file takes in with `@path`."""

import os
from pathlib import Path

from soul.model.agents.formats.markdown import import_names, without_comments
from soul.model.base.git_tracking import is_ignored
from soul.model.base.paths import is_file, is_inside, repository_folders


def imported_files(file: Path, text: str) -> list[Path]:
    """The Markdown files that `@path` names, where the repository shares them."""
    top = repository_folders(file.parent)[0]
    names = (name.rstrip("*_.,;:!?)") for name in import_names(without_comments(text)))
    paths = (Path(os.path.normpath(file.parent / name)) for name in names if name.endswith(".md"))
    return [
        path
        for path in dict.fromkeys(paths)
        if is_file(path)
        and is_inside(path, top)
        and path.is_relative_to(top)
        and ".local" not in path.suffixes
        and not is_ignored(path, top, [top / ".git/info/exclude"])
    ]
