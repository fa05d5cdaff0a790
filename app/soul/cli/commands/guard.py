"""Hold agents to a rule: stop a command, or the writing of some files."""

import sys
from datetime import date
from pathlib import Path

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.agents.registry import agent_name
from soul.model.base.messages import SoulError
from soul.model.base.text import shortened
from soul.model.core import Soul
from soul.model.guards.guards import GuardState, describe, guarded, would_have_stopped
from soul.model.guards.store import Guard

CALLS_SHOWN, LONGEST_CALL = 5, 70


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="guard a rule, and save the rule if it is new")
    add.add_argument("--rule", required=True, metavar="TEXT", help="the saved line")
    target = add.add_mutually_exclusive_group(required=True)
    target.add_argument(
        "--command", metavar="WORDS", help="a program and its first words", default=""
    )
    target.add_argument(
        "--write", metavar="GLOB", help="files that must not be written", default=""
    )
    add.add_argument(
        "--containing", metavar="TEXT", help="only commands with this text", default=""
    )
    add.add_flag("--ask", help="ask you, where an agent can, and not refuse")
    add.add_flag("--dry-run", help="only show what it would have stopped")
    add.add_project("the one project that it holds in (default: everywhere)")
    listing = actions.add_parser("list", help="the guards, and how often their rules were broken")
    listing.add_project("only those that hold in this project")
    remove = actions.add_parser("remove", help="remove a guard; its line stays")
    remove.add_argument("id", metavar="ID")
    for action in actions.choices.values():
        action.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    if arguments.action == "remove":
        arguments.print_change(soul.guards.remove(arguments.id), soul.storage.guards_file)
        return
    root = arguments.named_root(soul)
    if arguments.action == "add":
        _add(soul, arguments, root)
        return
    listed, holding = soul.guards.all(), soul.guards.holding_in(root)
    found = [one for one in listed if root is None or one.guard in holding]
    if arguments.json:
        print_json([_as_json(soul, state) for state in found])
        return
    for state in found:
        _print(soul, state)
    if not found:
        print("There are no guards. `soul guard add --help` says how to make one.")


def _add(soul: Soul, arguments: Arguments, root: Path | None) -> None:
    guard = Guard(
        arguments.rule, arguments.command, arguments.containing, arguments.write, arguments.ask
    )
    guard = soul.guards.checked(guard) if arguments.dry_run else soul.guards.add(guard, root)
    calls = soul.guards.evidence.past_calls(guard, root)
    if arguments.json:
        state = GuardState(guard, root, None) if arguments.dry_run else soul.guards.state_of(guard)
        print_json(_as_json(soul, state))
    else:
        if not arguments.dry_run:
            print(printable(f"{guarded(guard)} ({guard.id})"))
        print(printable(f"{describe(guard)}. {would_have_stopped(len(calls))}"))
        for call in calls[:CALLS_SHOWN]:
            what = shortened(printable(call.what), LONGEST_CALL)
            day, agent = date.fromtimestamp(call.at), agent_name(call.agent)
            print(f"  {day}  {agent}  turn {call.turn}  {what}")
    for gap in () if arguments.dry_run else soul.connections.guard_gaps(guard, root):
        print(printable(f"warning: {gap}"), file=sys.stderr)


def _as_json(soul: Soul, state: GuardState) -> dict[str, object]:
    guard, root, guards = state.guard, state.root, soul.guards
    return {
        "id": guard.id,
        "rule": guard.rule,
        "command": guard.command or None,
        "containing": guard.containing or None,
        "write": guard.write or None,
        "ask": guard.ask,
        "project": root or guard.project or None,
        "on": state.is_on,
        "broken": 0 if state.is_elsewhere else guards.breaches([guard], root),
        "stopped": guards.stops.count(guard),
    }


def _print(soul: Soul, state: GuardState) -> None:
    facts = _as_json(soul, state)
    where = f"in {facts['project']}" if facts["project"] else "everywhere"
    summary = f"Broken {facts['broken']}×, stopped {facts['stopped']}×."
    if state.is_elsewhere:
        summary = "That project is not on this machine."
    elif not state.is_on:
        summary = "Off: its line is gone, or now asks for something else."
    try:
        soul.guards.checked(state.guard)
    except SoulError as error:  # written by hand
        summary = f"It stops nothing: {error}"
    print(printable(f"{state.guard.id}  {state.guard.rule}"))
    print(" " * 10 + printable(f"{describe(state.guard)}, {where}. {summary}"))
