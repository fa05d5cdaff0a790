"""Show how far each agent is connected."""

from datetime import datetime

from soul.cli.confirm import describe
from soul.cli.options import Arguments, Parser, print_json
from soul.model.agents.registry import untried_note
from soul.model.core import Soul

configure = Parser.add_json


def run(soul: Soul, arguments: Arguments) -> None:
    soul.memory.notice_outside_edits()
    statuses = soul.connections.statuses()
    if arguments.json:
        print_json(
            [
                {
                    "agent": status.agent,
                    "name": status.name,
                    "state": status.state,
                    "detail": status.detail,
                    "untried": untried_note(status.agent) is not None,
                    "lastDelivery": _moment(status.last_delivery),
                }
                for status in statuses
            ]
        )
        return
    for status in statuses:
        print(describe(status))
        if status.needs_repair:
            print(f"  Repair it with `soul connect {status.agent}`.")
        if status.wired and status.last_delivery:
            print(f"  Last delivery: {_moment(status.last_delivery)}")


def _moment(time: float | None) -> str | None:
    return datetime.fromtimestamp(time).astimezone().isoformat("T", "seconds") if time else None
