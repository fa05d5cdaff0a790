"""Take back Soul's last change to a memory file, or its last decision.

Settings, session state and connections are not part of it.
"""

from argparse import ArgumentParser, Namespace

from soul.cli.options import add_json_option, print_change
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    print_change(arguments, f"Undone: {soul.memory.undo()}")
