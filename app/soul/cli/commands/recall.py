"""Print past turns in full, by keyword, id or number."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import print_json, printable, text_argument
from soul.cli.turns import add_scope_options, chosen_scope, heading, positive_number
from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.history.turns import StoredTurn

KEYWORD_MATCHES = 10


def configure(parser: ArgumentParser) -> None:
    add_scope_options(parser)
    for option, metavar, kind, meaning in (
        ("--keyword", "W", text_argument, "words or a question; the best turns come first"),
        ("--id", "ID", text_argument, "the turn with this id"),
        (
            "--session",
            "S",
            text_argument,
            "the agent's own session id; one for each --turn, or one",
        ),
        ("--turn", "N", positive_number, "turn N of --session, or of the latest session with one"),
    ):
        parser.add_argument(
            option, action="append", default=[], type=kind, metavar=metavar, help=meaning
        )
    parser.add_argument(
        "--limit",
        type=positive_number,
        metavar="N",
        help=f"at most N turns (default: those named, and {KEYWORD_MATCHES} by keyword)",
    )
    parser.add_argument("--output", action="store_true", help="add tool output from the log")


def run(soul: Soul, arguments: Namespace) -> None:
    turns = _matching(soul, arguments)
    contexts = [soul.history.full_context(turn, with_output=arguments.output) for turn in turns]
    if arguments.json:
        print_json([t.to_json() | {"context": c} for t, c in zip(turns, contexts, strict=True)])
        return
    for turn, context in zip(turns, contexts, strict=True):
        print(heading(turn), *map(printable, context.expandtabs(4).split("\n")), "", sep="\n")
    if not turns:
        print("No turn matches." if arguments.all else "No turn matches. Try --all.")


def _matching(soul: Soul, arguments: Namespace) -> list[StoredTurn]:
    sessions, numbers, keywords = arguments.session, arguments.turn, arguments.keyword
    if not (sessions or numbers or keywords or arguments.id):
        raise SoulError("Say what to recall, with --keyword, --id or --session and --turn.")
    if len(sessions) > 1 and len(sessions) != len(numbers):
        raise SoulError("Give one --session, or one for each --turn.")
    catalog, project = soul.history.catalog_for_agents, chosen_scope(soul, arguments)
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
