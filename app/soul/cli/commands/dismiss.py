"""Dismiss candidates. They stay dismissed when said again."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import add_json_option, print_change
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    candidates = [soul.inbox.get(candidate) for candidate in arguments.ids]
    print_change(arguments, soul.inbox.decisions.dismiss(candidates))
