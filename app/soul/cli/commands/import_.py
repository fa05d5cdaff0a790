"""Merge in a file made by `soul export`. What is here already stays."""

from soul.cli.options import Arguments, Parser, path_argument, print_json
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_argument("file", type=path_argument, metavar="FILE")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    added = soul.upkeep.transfer.import_(arguments.file)
    if arguments.json:
        print_json({"added": added})
    else:
        print(f"New records: {added}." if added else "Everything in it was here already.")
