"""Read new content in the agents' logs, once."""

import gc
import sys
from argparse import SUPPRESS

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.core import Soul
from soul.model.storage.database.connection import DAMAGE_TOPIC
from soul.model.upkeep.child_scan import ProgressPrinter
from soul.model.upkeep.conflict_copies import CONFLICT_TOPIC

YOUNG_OBJECTS = 50_000  # a scan makes millions of objects and next to no cycles


def configure(parser: Parser) -> None:
    parser.add_json()
    parser.add_flag("--background", help=SUPPRESS)


def run(soul: Soul, arguments: Arguments) -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    if arguments.background:
        soul.upkeep.scan(ProgressPrinter())
        return
    report = soul.upkeep.catch_up()
    warnings = [str(warning) for warning in report.warnings]
    for notice in soul.storage.notices.all():
        # A hook or an agent's server may have come upon these, and could tell nobody.
        if notice.topic.startswith((DAMAGE_TOPIC, CONFLICT_TOPIC)):
            warnings.append(str(notice.message))
            soul.storage.notices.clear(notice.topic)
    if arguments.json:
        print_json({"sessions": report.sessions, "turns": report.turns, "warnings": warnings})
        return
    print(f"Sessions: {report.sessions}. Turns: {report.turns}.")
    if not soul.history.scanner.finder.folders():
        print("No agent's log folder was found. The extraLogFolders setting adds more.")
    for warning in warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)
