"""Erase a session, a project or all history, with the candidates that came from it."""

from soul.cli.confirm import agrees
from soul.cli.options import Arguments, Parser, path_argument, print_json
from soul.model.base.messages import SoulError
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--session", metavar="S", help="the agent's session id")
    what.add_argument("--project", type=path_argument, metavar="DIR", help="one project's history")
    what.add_argument("--all", action="store_true", help="all history, candidates and decisions")
    parser.add_flag("--yes", help="do not ask")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    session = arguments.session
    project = arguments.named_root(soul)
    what = "all history" if arguments.all else project or f"session {session}"
    if not arguments.yes and not agrees(f"Erase {what} for good?"):
        raise SoulError("Nothing was erased. To go ahead without being asked, add --yes.")
    count = soul.upkeep.forget(session=session, project=project, everything=arguments.all)
    if session is not None and not count:
        raise SoulError("There is no session {session} in Soul's history.", session=session)
    if arguments.json:
        print_json({"turns": count})
    else:
        print(f"Turns erased: {count}. Memory files and the agents' own logs are untouched.")
