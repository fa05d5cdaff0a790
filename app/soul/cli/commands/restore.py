"""Bring a dismissed candidate back."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import printable
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="from `soul candidates --dismissed`")


def run(soul: Soul, arguments: Namespace) -> None:
    print(printable(str(soul.inbox.decisions.restore(soul.inbox.get(arguments.id)))))
