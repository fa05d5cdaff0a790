"""List past turns, newest first."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import print_json, printable
from soul.cli.turns import add_scope_options, chosen_scope, heading, positive_number
from soul.model.core import Soul

SHOWN_AS_TEXT = 20


def configure(parser: ArgumentParser) -> None:
    add_scope_options(parser)
    parser.add_argument("--session", metavar="S", help="only this session's turns")
    parser.add_argument("--agent", help="only this agent's turns")
    parser.add_argument(
        "--limit",
        type=positive_number,
        metavar="N",
        help=f"at most N turns (default: {SHOWN_AS_TEXT}, or all with --json)",
    )


def run(soul: Soul, arguments: Namespace) -> None:
    turns = soul.history.catalog.turns(
        chosen_scope(soul, arguments),
        agent=arguments.agent,
        session=arguments.session,
        limit=arguments.limit or (None if arguments.json else SHOWN_AS_TEXT),
    )
    if arguments.json:
        print_json([turn.to_json() for turn in turns])
        return
    for turn in turns:
        print(heading(turn), *map(printable, (turn.summary, *turn.insights)), sep="\n  ")
    if not turns:
        print("No turns. `soul scan` reads the logs, and --all looks in every project.")
