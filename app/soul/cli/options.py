"""Options and output that commands share."""

import json
import os
import re
from argparse import ArgumentParser, Namespace, _ActionsContainer
from contextlib import suppress
from pathlib import Path

from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder
from soul.model.core import Soul
from soul.model.projects.project import Project

HOW_TO_ANSWER = "Answer with `soul project join` or `soul project part` in that folder."


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_project_option(
    parser: _ActionsContainer, help: str = "the project (default: the one around this folder)"
) -> None:
    parser.add_argument("--project", type=path_argument, metavar="DIR", help=help)


def path_argument(text: str) -> Path:
    return Path(text).expanduser().absolute()


def text_argument(text: str) -> str:
    """In a locale that is not UTF-8, Python hands over UTF-8 arguments as escaped bytes."""
    if re.search("[\udc80-\udcff]", text):
        return os.fsencode(text).decode("utf-8", "replace")
    return text


def chosen_folder(arguments: Namespace) -> Path:
    try:
        folder: Path = arguments.project or Path.cwd()
    except FileNotFoundError as error:
        raise SoulError("The current folder no longer exists.") from error
    return folder


def chosen_project(soul: Soul, arguments: Namespace) -> Project:
    """A folder that is gone is accepted only if Soul knows it, which catches typing mistakes."""
    folder, projects = chosen_folder(arguments), soul.memory.projects
    project = projects.around(folder)
    if is_folder(folder):
        with suppress(SoulError):  # a command that only reads must work on a full disk
            projects.recognise([project.path])
        return projects.get(project.path)
    if not (project.missing and project in projects.all()):
        raise SoulError("There is no folder {path}.", path=folder)
    return project


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False, default=str))


def print_change(arguments: Namespace, change: object, file: Path | None = None) -> None:
    """What a command has just done, and to which file."""
    if arguments.json:
        print_json({"message": str(change), "file": file})
    else:
        print(printable(f"{change} → {file}" if file else str(change)))


def printable(text: str) -> str:
    """Text from logs on one line, with no control codes for the terminal to obey."""
    return re.sub(r"[\0-\x1f\x7f-\x9f]+", " ", text)
