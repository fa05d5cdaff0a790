"""Write history, candidates, decisions and projects to one file."""

from soul.cli.options import Arguments, Parser, path_argument
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_argument("file", type=path_argument, metavar="FILE", help="such as soul.jsonl")


def run(soul: Soul, arguments: Arguments) -> None:
    soul.upkeep.transfer.export(arguments.file)
    print(f"Exported to {arguments.file}. Memory files are not in it: copy them as they are.")
