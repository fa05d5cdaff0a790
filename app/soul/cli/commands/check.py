"""Find dead paths, secrets, conflicts and other problems in memory files; exit 1 for any."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from soul.cli.options import Arguments, Parser, path_argument, print_json, printable
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_same_file
from soul.model.core import Soul
from soul.model.memory.checks.problems import Problem
from soul.model.projects.roots import checkout_of


class FileProblem(NamedTuple):
    file: Path
    project: Path | None
    problem: Problem


def configure(parser: Parser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=path_argument,
        metavar="FILE",
        help="only these (default: About You, rules and all of the project's files)",
    )
    action = parser.add_mutually_exclusive_group()
    add = partial(action.add_argument, type=str, metavar="PROBLEM")
    add("--dismiss", help="stop reporting FILE:LINE, or an id")
    add("--restore", help="report a dismissed problem again")
    action.add_argument("--dismissed", action="store_true", help="list the dismissed problems")
    parser.add_project()
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> int:
    arguments.chosen_project(soul)  # refuses a folder that is not there
    folder = arguments.chosen_folder().resolve()
    root = soul.memory.projects.root_of(str(folder))
    files = arguments.files or soul.checker.files_of(root, root and checkout_of(folder, root))
    wants_dismissed = arguments.dismissed or arguments.restore is not None
    found = [
        f for f in _found(soul, arguments, files, root) if f.problem.is_dismissed == wants_dismissed
    ]
    if (name := arguments.restore if wants_dismissed else arguments.dismiss) is not None:
        named = _named(found, name)
        change = soul.checker.toggle
        arguments.print_change(change([f.problem for f in named], named[0].file, named[0].project))
        return 0
    _print(arguments, found, len(files))
    return 1 if found and not arguments.dismissed else 0


def _found(
    soul: Soul, arguments: Arguments, files: list[Path], root: Path | None
) -> list[FileProblem]:
    found = []
    for file in files:
        if not os.path.exists(file):
            raise SoulError("There is no file {path}.", path=file)
        project = _project_of(soul, file, arguments)
        problems = soul.checker.check_file(file, project)
        found += [FileProblem(file, project, problem) for problem in problems]
    if root and not arguments.files:
        file, problems = soul.checker.check_references(root)
        found += [FileProblem(file, root, problem) for problem in problems]
    return found


def _named(found: list[FileProblem], name: str) -> list[FileProblem]:
    """The problem with that id, or all those on the line FILE:LINE."""
    path, _, line = name.rpartition(":")
    named = [
        one
        for one in found
        if name == one.problem.id
        or (line == str(one.problem.line) and is_same_file(one.file, Path(path).absolute()))
    ]
    if not named:
        raise SoulError(
            "No such problem is listed: {name}. Give it as FILE:LINE, or by its id from --json.",
            name=name,
        )
    return named


def _print(arguments: Arguments, found: list[FileProblem], files: int) -> None:
    if arguments.json:
        print_json([_as_json(file, problem) for file, _, problem in found])
    elif found:
        for file, _, problem in found:
            print(printable(f"{_shown(file)}:{problem.line}: {problem.kind}: {problem.message}"))
        if sys.stdout.isatty() and not arguments.dismissed:
            print("If one is no problem: soul check --dismiss FILE:LINE")
    else:
        what = "dismissed problems" if arguments.dismissed else "problems"
        print(f"No {what} in {files} file{'' if files == 1 else 's'}.")


def _as_json(file: Path, problem: Problem) -> dict[str, object]:
    place = {"id": problem.id, "file": file, "line": problem.line}
    return place | {"kind": problem.kind, "message": problem.message}


def _project_of(soul: Soul, file: Path, arguments: Arguments) -> Path | None:
    if store := soul.memory.note_stores.holding(file, arguments.chosen_project(soul).path):
        return store.project
    is_private = soul.memory.places.holds(file)
    folder = arguments.chosen_folder() if is_private else arguments.project or file.parent
    return soul.memory.projects.root_of(str(folder))


def _shown(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
