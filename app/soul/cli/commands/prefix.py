"""Print what a new session is given."""

import sys
from argparse import ArgumentParser, Namespace

from soul.cli.options import add_json_option, add_project_option, chosen_folder, print_json
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    add_project_option(parser)
    parser.add_argument("--brief", action="store_true", help="cut About You to 500 characters")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    folder = chosen_folder(arguments)
    if soul.memory.projects.is_parting(folder):
        soul.upkeep.follow_projects()
    prefix = soul.briefing.prefix(folder, arguments.brief or None)
    if arguments.json:
        print_json(prefix.to_json())
    else:
        sys.stdout.write(prefix.text)
    if prefix.failure:
        print("soul: a part was left out:", prefix.failure, file=sys.stderr)
