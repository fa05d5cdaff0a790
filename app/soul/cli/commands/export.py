"""Write history, candidates, decisions and projects to one file."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import path_argument
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=path_argument, metavar="FILE", help="such as soul.jsonl")


def run(soul: Soul, arguments: Namespace) -> None:
    soul.upkeep.transfer.export(arguments.file)
    print(f"Exported to {arguments.file}. Memory files are not in it: copy them as they are.")
