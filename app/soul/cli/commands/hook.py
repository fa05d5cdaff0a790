"""Answer an agent's hook: JSON in, JSON out. `soul connect` sets this up."""

import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from contextlib import suppress

from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", default="", metavar="AGENT")
    parser.add_argument("event", nargs="?", default="", metavar="EVENT", help="start or tool")
    parser.add_argument("rest", nargs=REMAINDER, metavar="...", help="ignored")
    # Agents take the exit status of a usage error to mean "block this".
    parser.error = lambda message: parser.exit(0, f"{message}\n")  # type: ignore[method-assign]


def run(soul: Soul, arguments: Namespace) -> None:
    with suppress(Exception):  # a closed pipe, say; the briefing reports its own failures
        request = b"{}" if sys.stdin.isatty() else sys.stdin.buffer.read()
        sys.stdout.write(soul.briefing.answer_hook(arguments.agent, arguments.event, request))
