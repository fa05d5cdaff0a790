"""Reports a line that has just been saved."""

import sys
from argparse import Namespace
from pathlib import Path

from soul.cli.options import print_change, printable
from soul.model.base.messages import Message
from soul.model.core import Soul


def print_saved(
    soul: Soul, arguments: Namespace, change: Message, project: Path | None, line: str
) -> None:
    print_change(arguments, change, soul.memory.file_of(project))
    for reach in soul.briefing.obstacles(project, line):
        advice = f"`soul sees {reach.agent}` has the fix." if reach.fix else ""
        warning = f"warning: {reach.name} will not get it. {reach.message} {advice}"
        print(printable(warning).rstrip(), file=sys.stderr)
