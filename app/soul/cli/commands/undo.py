"""Take back Soul's last change to a memory file, or its last decision.

Settings, session state and connections are not part of it.
"""

from argparse import ArgumentParser, Namespace

from soul.cli.options import printable
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(soul: Soul, arguments: Namespace) -> None:
    print(printable(f"Undone: {soul.memory.undo()}"))
