"""Asks git about a repository. Git may be missing, and the repository may be a stranger's."""

import os
import sys
from itertools import islice
from pathlib import Path

from soul.model.base.macos import git_is_a_stub
from soul.model.base.mounts import answers
from soul.model.base.paths import MOST_FOLDERS, decode_names, relative_name

PATIENCE_SECONDS = 10
# A repository that came as an archive brings its own settings, which can name a program to run.
SAFE_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false")
NO_CONSOLE = 0x08000000 if sys.platform == "win32" else 0


def ask_git(folder: Path, *arguments: str, questions: str = "") -> str | None:
    """Run a git command that only reads. None if it fails, or there is no git."""
    import subprocess  # noqa: PLC0415 - most commands and hooks start no git

    if not answers(folder) or git_is_a_stub():
        return None
    # Under one of git's own hooks, these would point at another repository.
    environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
    environment["GIT_ALLOW_PROTOCOL"] = ""  # or a partial clone would fetch what it lacks
    try:
        answer = subprocess.run(
            ["git", *SAFE_OPTIONS, "-C", folder, *arguments],
            input=os.fsencode(questions),
            capture_output=True,
            env=environment,
            timeout=PATIENCE_SECONDS,
            creationflags=NO_CONSOLE,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return decode_names(answer.stdout)


def files_in(top: Path) -> list[str]:
    """List the files that git does not ignore or, without git, those in the first folders."""
    listed = ask_git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is not None:
        return [*filter(None, listed.split("\0"))]
    found: list[str] = []
    for at, folders, names in islice(os.walk(top), MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += (relative_name(Path(at, name), top) for name in names)
    return found
