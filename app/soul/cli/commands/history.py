"""List past turns, newest first."""

from soul.cli.options import Arguments, Parser, print_json, printable, turn_heading
from soul.model.core import Soul

SHOWN_AS_TEXT = 20


def configure(parser: Parser) -> None:
    parser.add_scope()
    parser.add_argument("--session", metavar="S", help="only this session's turns")
    parser.add_argument("--agent", help="only this agent's turns")
    parser.add_number("--limit", f"at most N turns (default: {SHOWN_AS_TEXT}, or all with --json)")


def run(soul: Soul, arguments: Arguments) -> None:
    turns = soul.history.catalog.turns(
        arguments.chosen_scope(soul),
        agent=arguments.agent,
        session=arguments.session,
        limit=arguments.limit or (None if arguments.json else SHOWN_AS_TEXT),
    )
    if arguments.json:
        print_json([turn.to_json() for turn in turns])
        return
    for turn in turns:
        print(turn_heading(turn), *map(printable, (turn.summary, *turn.insights)), sep="\n  ")
    if not turns:
        print("No turns. `soul scan` reads the logs, and --all looks in every project.")
