"""Print past turns in full, by keyword, id or number."""

from functools import partial

from soul.cli.options import Arguments, Parser, positive_number, print_json, printable, turn_heading
from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.history.turns import StoredTurn

KEYWORD_MATCHES = 10


def configure(parser: Parser) -> None:
    parser.add_scope()
    add = partial(parser.add_argument, action="append", default=[])
    add("--keyword", metavar="W", help="words or a question; the best turns come first")
    add("--id", metavar="ID", help="the turn with this id")
    add("--session", metavar="S", help="the agent's own session id; one for each --turn, or one")
    meaning = "turn N of --session, or of the latest session with one"
    add("--turn", type=positive_number, metavar="N", help=meaning)
    parser.add_number(
        "--limit", f"at most N turns (default: those named, and {KEYWORD_MATCHES} by keyword)"
    )
    parser.add_flag("--output", help="add tool output from the log")


def run(soul: Soul, arguments: Arguments) -> None:
    turns = _matching(soul, arguments)
    contexts = [soul.history.full_context(turn, with_output=arguments.output) for turn in turns]
    if arguments.json:
        print_json([t.to_json() | {"context": c} for t, c in zip(turns, contexts, strict=True)])
        return
    for turn, context in zip(turns, contexts, strict=True):
        print(turn_heading(turn), *map(printable, context.expandtabs(4).split("\n")), "", sep="\n")
    if not turns:
        print("No turn matches." if arguments.all else "No turn matches. Try --all.")


def _matching(soul: Soul, arguments: Arguments) -> list[StoredTurn]:
    sessions, numbers, keywords = arguments.session, arguments.turn, arguments.keyword
    if not (sessions or numbers or keywords or arguments.id):
        raise SoulError("Say what to recall, with --keyword, --id or --session and --turn.")
    if len(sessions) > 1 and len(sessions) != len(numbers):
        raise SoulError("Give one --session, or one for each --turn.")
    catalog, project = soul.history.catalog_for_agents, arguments.chosen_scope(soul)
    # An id or a session says exactly what is meant, wherever the command is run.
    named_in = project if arguments.project else None
    only = sessions[0] if len(sessions) == 1 else None
    found = catalog.recall(named_in, ids=arguments.id, limit=len(arguments.id))
    for at, number in enumerate(numbers):
        session = only or (sessions[at] if sessions else None)
        found += catalog.recall(named_in if session else project, numbers=[number], session=session)
    if keywords:
        limit = arguments.limit or KEYWORD_MATCHES
        where = named_in if only else project
        found += catalog.recall(where, keywords=keywords, session=only, limit=limit)
    elif only and not numbers:
        found += reversed(catalog.turns(named_in, session=only))
    return list({turn.id: turn for turn in found}.values())[: arguments.limit]
