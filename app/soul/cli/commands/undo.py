"""Take back Soul's last change to memory, or its last decision."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import printable
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(soul: Soul, arguments: Namespace) -> None:
    print(printable(f"Undone: {soul.memory.undo()}"))
