"""Find dead paths, secrets, conflicts and other problems in memory files; exit 1 for any."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from soul.cli.options import (
    add_json_option,
    add_project_option,
    chosen_folder,
    chosen_project,
    path_argument,
    print_json,
    printable,
)
from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.projects.roots import checkout_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=path_argument,
        metavar="FILE",
        help="only these (default: About You, rules and all of the project's files)",
    )
    add_project_option(parser)
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> int:
    files = _chosen_files(soul, arguments)
    found = [
        (file, problem)
        for file in files
        for problem in soul.checker.check_file(file, _project_of(soul, file, arguments))
    ]
    if arguments.json:
        print_json(
            [
                {"file": str(file), "line": p.line, "kind": p.kind, "message": str(p.message)}
                for file, p in found
            ]
        )
    elif found:
        for file, problem in found:
            print(printable(f"{_shown(file)}:{problem.line}: {problem.kind}: {problem.message}"))
    else:
        print(f"No problems in {len(files)} file{'' if len(files) == 1 else 's'}.")
    return 1 if found else 0


def _chosen_files(soul: Soul, arguments: Namespace) -> list[Path]:
    chosen_project(soul, arguments)  # refuses a folder that is not there
    for file in arguments.files:
        if not os.path.exists(file):
            raise SoulError("There is no file {path}.", path=file)
    folder = chosen_folder(arguments).resolve()
    root = soul.memory.projects.root_of(str(folder))
    return arguments.files or soul.checker.files_of(root, root and checkout_of(folder, root))


def _project_of(soul: Soul, file: Path, arguments: Namespace) -> Path | None:
    is_private = soul.memory.places.holds(file)
    folder = chosen_folder(arguments) if is_private else arguments.project or file.parent
    return soul.memory.projects.root_of(str(folder))


def _shown(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
