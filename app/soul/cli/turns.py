"""Options and output that the commands on past turns share."""

import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from soul.cli.options import add_json_option, add_project_option, chosen_project, printable
from soul.model.core import Soul
from soul.model.history.turns import StoredTurn

LARGEST_NUMBER = 10**9


def add_scope_options(parser: ArgumentParser) -> None:
    add_project_option(parser)
    parser.add_argument("--all", action="store_true", help="every project, and turns with none")
    add_json_option(parser)


def chosen_scope(soul: Soul, arguments: Namespace) -> Path | None:
    return None if arguments.all else chosen_project(soul, arguments).path


def positive_number(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= LARGEST_NUMBER):
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def heading(turn: StoredTurn) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(turn.started))
    place = Path(turn.project).name if turn.project else "no project"
    return printable(f"{turn.id}  {when}  {turn.agent}  {place}  turn {turn.number}")
