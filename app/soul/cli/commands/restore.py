"""Bring a dismissed candidate back."""

from soul.cli.options import Arguments, Parser
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="from `soul candidates --dismissed`")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    arguments.print_change(soul.inbox.decisions.restore(soul.inbox.get(arguments.id)))
