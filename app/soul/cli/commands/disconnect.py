"""Take Soul's part out of an agent's settings, after showing the changes."""

from soul.cli.confirm import add_plan_options, carry_out
from soul.cli.options import Arguments
from soul.model.core import Soul

configure = add_plan_options


def run(soul: Soul, arguments: Arguments) -> None:
    carry_out(soul, soul.connections.plan_disconnect(arguments.agent), arguments)
