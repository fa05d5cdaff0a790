"""Merge in a file made by `soul export`. What is here already stays."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import add_json_option, path_argument, print_json
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=path_argument, metavar="FILE")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    added = soul.upkeep.transfer.import_(arguments.file)
    if arguments.json:
        print_json({"added": added})
    else:
        print(f"New records: {added}." if added else "Everything in it was here already.")
