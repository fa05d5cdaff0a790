"""Bring a dismissed candidate back."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import add_json_option, print_change
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="from `soul candidates --dismissed`")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    print_change(arguments, soul.inbox.decisions.restore(soul.inbox.get(arguments.id)))
