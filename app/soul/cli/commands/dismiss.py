"""Dismiss candidates. They stay dismissed when said again."""

from soul.cli.options import Arguments, Parser
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    candidates = [soul.inbox.get(candidate) for candidate in arguments.ids]
    arguments.print_change(soul.inbox.decisions.dismiss(candidates))
