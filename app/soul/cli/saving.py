"""Options and output that the commands which save a line share."""

import sys
from argparse import ArgumentParser, Namespace

from soul.cli.options import add_project_option, chosen_project, print_change, printable
from soul.model.base.messages import Message
from soul.model.core import Soul
from soul.model.memory.destinations import RULES, Destination, ProjectMemory


def add_destination_options(parser: ArgumentParser, project_help: str) -> None:
    place = parser.add_mutually_exclusive_group()
    add_project_option(place, project_help)
    place.add_argument("--rules", action="store_true", help="save it in your rules")


def named_destination(soul: Soul, arguments: Namespace) -> Destination | None:
    if arguments.rules:
        return RULES
    return ProjectMemory(chosen_project(soul, arguments).path) if arguments.project else None


def print_saved(
    soul: Soul, arguments: Namespace, change: Message, destination: Destination, line: str
) -> None:
    print_change(arguments, change, soul.memory.file_of(destination))
    for reach in soul.briefing.forecast.obstacles(destination, line):
        advice = f"`soul sees {reach.agent}` has the fix." if reach.fix else ""
        warning = f"warning: {reach.name} will not get it. {reach.message} {advice}"
        print(printable(warning).rstrip(), file=sys.stderr)
