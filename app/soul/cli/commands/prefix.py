"""Print what a new session is given."""

import sys

from soul.cli.options import Arguments, Parser, print_json
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_project()
    parser.add_flag("--brief", help="cut About You to 500 characters")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    prefix = soul.prefix(arguments.chosen_folder(), arguments.brief or None)
    if arguments.json:
        print_json(prefix.to_json())
    else:
        sys.stdout.write(prefix.text)
    if prefix.failure:
        print("soul: a part was left out:", prefix.failure, file=sys.stderr)
