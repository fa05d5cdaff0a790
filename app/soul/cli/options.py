"""The parser, the parsed arguments and the output that all commands share."""

import json
import os
import re
import shlex
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder
from soul.model.core import Soul
from soul.model.projects.project import Project

if TYPE_CHECKING:
    from soul.model.history.turns import StoredTurn

HOW_TO_ANSWER = "Answer with `soul project join` or `soul project part` in that folder."
USAGE_ERROR, INTERRUPTED = 2, 130
LARGEST_NUMBER = 10**9


class Parser(ArgumentParser):
    """A parser that knows the shared options. An argument with no type is read as UTF-8 text."""

    def __init__(self, **options: Any) -> None:
        self._text_options: set[str] = set()
        # A fixed width keeps the help the same in every terminal.
        super().__init__(formatter_class=partial(HelpFormatter, width=80), **options)
        self.register("type", None, _text_argument)

    def error(self, message: str) -> NoReturn:
        self.exit(USAGE_ERROR, f"{self.prog}: {message} (see `{self.prog} --help`)\n")

    def add_flag(self, *names: str, help: str) -> None:
        self.add_argument(*names, action="store_true", help=help)

    def add_text(self, name: str, **options: Any) -> None:
        """Add an option whose value may start with a dash, as in `--unless --global`."""
        self._text_options.add(name)
        self.add_argument(name, metavar="TEXT", **options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = iter(args or ())
        joined = [f"{w}={next(words, '')}" if w in self._text_options else w for w in words]
        return super().parse_known_args(joined, namespace)

    def add_number(self, name: str, help: str, default: int | None = None) -> None:
        self.add_argument(name, type=positive_number, metavar="N", default=default, help=help)

    def add_json(self) -> None:
        self.add_flag("--json", help="print JSON")

    def add_project(self, help: str = "the project (default: the one around this folder)") -> None:
        self.add_argument("--project", type=path_argument, metavar="DIR", help=help)

    def add_scope(self, everything: str = "every project, and turns with none") -> None:
        self.add_project()
        self.add_flag("--all", help=everything)
        self.add_json()


class Arguments(Namespace):
    """A command's parsed arguments, and what the shared options among them mean."""

    def chosen_folder(self) -> Path:
        try:
            folder: Path = self.project or Path.cwd()
        except FileNotFoundError as error:
            raise SoulError("The current folder no longer exists.") from error
        return folder

    def chosen_project(self, soul: Soul) -> Project:
        # A folder that is gone is accepted only if Soul knows it, which catches typing mistakes.
        folder, projects = self.chosen_folder(), soul.memory.projects
        project = projects.around(folder)
        if is_folder(folder):
            with suppress(SoulError):  # a command that only reads must work on a full disk
                projects.recognise([project.path])
            return projects.get(project.path)
        if not (project.missing and project in projects.all()):
            raise SoulError("There is no folder {path}.", path=folder)
        return project

    def named_root(self, soul: Soul) -> Path | None:
        """The root of the project that --project names, if it is given."""
        return self.chosen_project(soul).path if self.project else None

    def chosen_scope(self, soul: Soul) -> Path | None:
        return None if self.all else self.chosen_project(soul).path

    def print_change(self, change: object, file: Path | None = None) -> None:
        """Say what a command has just done, and to which file."""
        if self.json:
            print_json({"message": str(change), "file": file})
        else:
            print(printable(f"{change} → {file}" if file else str(change)))


def path_argument(text: str) -> Path:
    return Path(text).expanduser().absolute()


def positive_number(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= LARGEST_NUMBER):
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def _text_argument(text: str) -> str:
    # In a locale that is not UTF-8, Python hands over UTF-8 arguments as escaped bytes.
    if re.search("[\udc80-\udcff]", text):
        return os.fsencode(text).decode("utf-8", "replace")
    return text


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False, default=str))


def printable(text: str) -> str:
    """Put text from logs on one line, with no control codes for the terminal to obey."""
    return re.sub(r"[\0-\x1f\x7f-\x9f]+", " ", text)


def for_terminal(words: list[str]) -> str:
    """Write a command for the person to paste into this system's terminal."""
    from subprocess import list2cmdline  # noqa: PLC0415 - it would slow every command

    return list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def turn_heading(turn: "StoredTurn") -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(turn.started))
    place = Path(turn.project).name if turn.project else "no project"
    return printable(f"{turn.id}  {when}  {turn.agent}  {place}  turn {turn.number}")
