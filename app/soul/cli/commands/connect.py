"""Connect an agent, or repair its connection, after showing the changes."""

from argparse import ArgumentParser, Namespace

from soul.cli.confirm import add_plan_options, carry_out
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    add_plan_options(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    carry_out(soul, soul.briefing.connections.plan_connect(arguments.agent), arguments)
