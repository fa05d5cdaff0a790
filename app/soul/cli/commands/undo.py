"""Take back Soul's last change to a memory file, or its last decision.

Settings, session state and connections are not part of it.
"""

from soul.cli.options import Arguments, Parser
from soul.model.core import Soul

configure = Parser.add_json


def run(soul: Soul, arguments: Arguments) -> None:
    arguments.print_change(f"Undone: {soul.memory.undo()}")
