"""Have your agent, or a model of your choice, find your rules or tidy memory."""

import sys

from soul.cli.confirm import confirm
from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.base.messages import Message, SoulError
from soul.model.core import Soul
from soul.model.reflection.reflection import Reflection
from soul.model.review.messages import REQUEST, TIDY_REQUEST, Scope
from soul.model.review.planning import ReviewPlan
from soul.model.review.review import DEFAULT_BUDGET, Status


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    start = actions.add_parser("start", help="open a review, and print the line for your agent")
    direct = actions.add_parser("run", help="do the open review, or a new one, with the endpoint")
    for action in (start, direct):
        action.add_scope()
        action.add_number("--days", "only the last N days")
        action.add_number("--tokens", f"budget; default: {DEFAULT_BUDGET}")
    start.add_flag("--tidy", help="review the project's memory files, and not messages")
    direct.add_flag("--yes", "-y", help="agree to what is sent")
    actions.add_parser("status", help="how far the review is").add_json()
    actions.add_parser("stop", help="close the review; its cards stay").add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    match arguments.action:
        case "start" if arguments.tidy:
            return _start_tidying(soul, arguments)
        case "start":
            return _start(soul, arguments)
        case "run":
            _run(soul, arguments)
        case "stop":
            was_open = soul.review.status().state != "none"
            soul.review.stop()
            if was_open and not arguments.json:
                return print("The review is closed. Its cards stay.")
    return _print_status(soul.review.status(), arguments)


def _start(soul: Soul, arguments: Arguments) -> None:
    plan = _open(soul, arguments)
    status = soul.review.status()
    if arguments.json:
        extent = {"tokens": plan.tokens, "more": plan.leaves_more, "prompt": str(REQUEST)}
        print_json(_as_json(status) | extent)
    elif plan.messages:
        print(f"A review of {_place(status)} is open: {plan.size}.")
        print("It gives what you typed, and the agent's last words before a short message.")
        print("Secrets are masked.")
        if plan.leaves_more:
            print("Older messages wait for the next review.")
        print(f"Paste this into a connected agent:\n\n{REQUEST}")
    else:
        print("There are no new messages to review.")


def _start_tidying(soul: Soul, arguments: Arguments) -> None:
    if arguments.all or arguments.days or arguments.tokens:
        raise SoulError("Tidying reads all of one project's memory, so it takes only --project.")
    root = arguments.chosen_project(soul).path
    soul.upkeep.scan()
    soul.review.start_tidying(root)
    status = soul.review.status()
    if arguments.json:
        print_json(_as_json(status) | {"prompt": str(TIDY_REQUEST)})
    else:
        print(f"A review of the memory of {_place(status)} is open: {status.messages} lines.")
        print(f"Paste this into a connected agent that works there:\n\n{TIDY_REQUEST}")


def _run(soul: Soul, arguments: Arguments) -> None:
    reflection = Reflection(soul)
    print(reflection.review_disclosure(), file=sys.stderr)
    if reflection.needs_agreement:
        confirm(Message("Send it"), arguments)
        reflection.agree()
    names_a_scope = arguments.all or arguments.project or arguments.days or arguments.tokens
    if names_a_scope or not soul.review.status().is_open_for(tidying=False):
        print(f"{_open(soul, arguments).size}.", file=sys.stderr)
    try:
        reflection.review(lambda status, why: print(why or status.progress, file=sys.stderr))
    except SoulError as error:
        raise SoulError("{cause}", cause=printable(str(error))) from error


def _open(soul: Soul, arguments: Arguments) -> ReviewPlan:
    """Start a review of the chosen project, or of all of them outside a project."""
    soul.upkeep.scan()
    has_project = arguments.project or soul.memory.projects.root_of(str(arguments.chosen_folder()))
    scope = Scope(arguments.chosen_scope(soul) if has_project else None, arguments.days or 0)
    if (before := soul.review.status()).state == "open":
        print(f"The open review of {_place(before)} is closed; its cards stay.", file=sys.stderr)
    return soul.review.start(scope, arguments.tokens or DEFAULT_BUDGET)


def _print_status(status: Status, arguments: Arguments) -> None:
    if arguments.json:
        print_json(_as_json(status))
    elif status.state == "none":
        print("No review is open.")
    else:
        print(f"The review of {_place(status)} is {status.state}. {status.progress}")


def _place(status: Status) -> str:
    return printable(str(status.scope.project or "all watched projects"))


def _as_json(status: Status) -> dict[str, object]:
    return {
        "state": status.state,
        "project": status.scope.project and str(status.scope.project),
        "messages": status.messages,
        "read": status.read,
        "remaining": status.remaining,
        "rules": status.rules,
        "tidy": status.is_tidying,
    }
