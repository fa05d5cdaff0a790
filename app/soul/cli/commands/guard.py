"""Hold agents to a rule about a command, or about the writing of some files."""

import sys
from datetime import date
from pathlib import Path

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message, SoulError
from soul.model.base.text import shortened
from soul.model.core import Soul
from soul.model.guards.guards import GuardState, describe, guarded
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
    add.add_text("--containing", help="only commands with this text", default="")
    add.add_argument(
        "--after",
        metavar="WORDS",
        action="append",
        help="a command that must have run since the files last changed; repeat it for others",
    )
    add.add_argument(
        "--if-changed", metavar="GLOB", action="append", help="only these files count for --after"
    )
    add.add_text(
        "--adding",
        help="only writes that add this text; the agent is told the rule, and not refused",
    )
    add.add_text(
        "--unless", action="append", help="an argument, or a glob of files, to let through"
    )
    effect = add.add_mutually_exclusive_group()
    effect.add_argument(
        "--ask", action="store_true", help="ask you, where an agent can, and not refuse"
    )
    effect.add_argument("--refuse", action="store_true", help="with --adding: refuse the write")
    add.add_flag("--dry-run", help="only show what it would have stopped")
    add.add_project("the one project that it holds in (default: everywhere)")
    listing = actions.add_parser("list", help="the guards, and how often their rules were broken")
    listing.add_project("only those that hold in this project")
    remove = actions.add_parser("remove", help="remove a guard; its line stays")
    spare = actions.add_parser("except", help="switch a guard off in one project")
    spare.add_project("that project (default: this folder's)")
    spare.add_flag("--remove", help="switch it on there again")
    allow = actions.add_parser("allow", help="let a guard's next call through, within an hour")
    for action in (remove, spare, allow):
        action.add_argument("id", metavar="ID")
    for action in actions.choices.values():
        action.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    if arguments.action in ("remove", "except", "allow"):
        arguments.print_change(_change(soul, arguments), soul.storage.guards_file)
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


def _change(soul: Soul, arguments: Arguments) -> Message:
    if arguments.action == "except":
        root = arguments.chosen_project(soul).path
        return soul.guards.set_exception(arguments.id, root, is_off=not arguments.remove)
    change = soul.guards.allow_once if arguments.action == "allow" else soul.guards.remove
    return change(arguments.id)


def _add(soul: Soul, arguments: Arguments, root: Path | None) -> None:
    if arguments.adding == "":
        raise SoulError("Name the text that must not be added.")
    guard = Guard(
        *(arguments.rule, arguments.command, arguments.containing, arguments.write, arguments.ask),
        after=tuple(arguments.after or ()),
        if_changed=tuple(arguments.if_changed or ()),
        adding=arguments.adding or "",
        refuse=arguments.refuse and bool(arguments.adding),
        unless=tuple(arguments.unless or ()),
    )
    guard = soul.guards.checked(guard) if arguments.dry_run else soul.guards.add(guard, root)
    calls = soul.guards.evidence.past_calls(guard, root)
    if arguments.json:
        state = GuardState(guard, root, None) if arguments.dry_run else soul.guards.state_of(guard)
        print_json(_as_json(soul, state))
    else:
        if not arguments.dry_run:
            print(printable(f"{guarded(guard)} ({guard.id})"))
        print(printable(f"{describe(guard)}. {soul.guards.verdict(guard, root)}"))
        for call in calls[:CALLS_SHOWN]:
            what = shortened(printable(call.what), LONGEST_CALL)
            day, agent = date.fromtimestamp(call.at), agent_name(call.agent)
            print(f"  {day}  {agent}  turn {call.turn}  {what}")
    for gap in () if arguments.dry_run else soul.connections.guard_gaps(guard, root):
        print(printable(f"warning: {gap}"), file=sys.stderr)


def _as_json(soul: Soul, state: GuardState) -> dict[str, object]:
    guard, root, guards = state.guard, state.root, soul.guards
    habit = guards.habit(guard, root) if guard.after and not state.is_elsewhere else None
    return {
        "id": guard.id,
        "rule": guard.rule,
        "command": guard.command or None,
        "containing": guard.containing or None,
        "write": guard.write or None,
        "after": guard.after,
        "ifChanged": guard.if_changed,
        "adding": guard.adding or None,
        "unless": guard.unless,
        "exceptIn": guards.excepted_roots(guard),
        "ask": guard.ask,
        "effect": guard.effect,
        "project": root or guard.project or None,
        "on": state.is_on,
        "broken": 0 if state.is_elsewhere else guards.breaches([guard], root),
        "stopped": guards.stops.count(guard),
        "followed": habit and {"times": habit.followed, "of": habit.occasions},
    }


def _print(soul: Soul, state: GuardState) -> None:
    facts = _as_json(soul, state)
    where = f"in {facts['project']}" if facts["project"] else "everywhere"
    summary = f"Broken {facts['broken']}×, stopped {facts['stopped']}×."
    if excepted := soul.guards.excepted_roots(state.guard):
        where += f" but in {', '.join(map(str, excepted))}"
    if state.guard.after and not state.is_elsewhere:
        summary = (
            f"{soul.guards.habit(state.guard, state.root).message}, stopped {facts['stopped']}×."
        )
    if question := soul.guards.stops.questions().get(state.guard.id):
        summary += f" {question.message} To allow it once: soul guard allow {state.guard.id}"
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
