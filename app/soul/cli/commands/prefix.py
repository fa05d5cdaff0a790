"""Print what a new session is given."""

import sys
from argparse import ArgumentParser, Namespace

from soul.cli.options import add_json_option, add_project_option, chosen_folder, print_json
from soul.model.core import Soul
from soul.model.storage.messages import SoulError


def configure(parser: ArgumentParser) -> None:
    add_project_option(parser)
    parser.add_argument("--brief", action="store_true", help="cut About You to 500 characters")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    folder = chosen_folder(arguments)
    if not folder.is_dir():
        raise SoulError("There is no folder {path}.", path=folder)
    prefix = soul.briefing.prefix(folder, arguments.brief or None)
    if arguments.json:
        sections = [{"name": part.name, "tokens": part.tokens} for part in prefix.sections]
        print_json({"text": prefix.text, "tokens": prefix.tokens, "sections": sections})
    else:
        sys.stdout.write(prefix.text)
    if prefix.failure:
        print("soul: a part was left out:", prefix.failure, file=sys.stderr)
