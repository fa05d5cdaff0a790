"""Show or change SESSION_STATE.md, the project's working memory."""

import json
from contextlib import suppress
from pathlib import Path

from msgspec.structs import asdict

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.memory.destinations import ProjectMemory
from soul.model.state.fields import KEYS, field_named
from soul.model.state.reading import State, parse_state
from soul.model.state.session_states import SessionStates, add_rules


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("show", help="the nearest state file's fields and body")
    change = actions.add_parser("set", help="change one field, creating the file if need be")
    change.add_argument("key", metavar="KEY", help=", ".join(KEYS))
    change.add_argument("value", metavar="VALUE", help="a list is JSON")
    refresh = actions.add_parser("refresh", help="rebuild the fields from recent turns")
    refresh.add_argument("--query", default="", help="only turns about this")
    refresh.add_flag("--dry-run", help="show the result; write nothing")
    actions.add_parser("clear", help="empty the fields; the file and its body stay")
    actions.add_parser("validate", help="name the line and cause of each problem")
    actions.add_parser("rules", help="add rules for keeping the state to the project's memory")
    for name, action in actions.choices.items():
        action.add_project("where to start looking (default: this folder)")
        if name != "rules":
            action.add_flag("--here", help="this folder's own file, not the nearest")
            action.add_json()


def run(soul: Soul, arguments: Arguments) -> int | None:
    project = arguments.chosen_project(soul)
    if arguments.action == "rules":
        _add_rules(soul, project.path)
        return None
    states = soul.states
    path = (states.own_file if arguments.here else states.nearest)(arguments.chosen_folder())
    match arguments.action:
        case "validate":
            return _validate(states, states.read(path), arguments)
        case "refresh":
            state = _refresh(soul, path, arguments)
        case "set":
            state = states.write(path, {arguments.key: _value(arguments.key, arguments.value)})
        case "clear":
            state = states.clear(path)
        case _:
            state = states.read(path)
    _show(states, state, arguments)
    return None


def _refresh(soul: Soul, path: Path, arguments: Arguments) -> State:
    soul.upkeep.scan()
    found = soul.discovery.preview(path, arguments.query)
    if arguments.dry_run:
        edit = soul.states.edit(path, found.changes)
        return parse_state(path, edit(soul.states.read(path).text))
    return soul.discovery.apply(found)


def _value(key: str, text: str) -> object:
    if field_named(key) == "next_steps":
        with suppress(ValueError, RecursionError):  # the model then says what was expected
            return json.loads(text, parse_int=str, parse_float=str)
    return text


def _show(states: SessionStates, state: State, arguments: Arguments) -> None:
    if arguments.json:
        print_json(states.describe(state))
    elif not state.exists:
        print(f"There is no {state.path} yet. `soul state set task …` starts one.")
    else:
        print(f"{state.path}{' (stale)' if states.is_stale(state) else ''}")
        if not (state.free_form or state.error):
            _print_fields(state)
        if arguments.action == "show":
            print(*map(printable, state.body.expandtabs().rstrip().split("\n")), sep="\n")
    if state.error:
        line, cause = state.error
        raise SoulError("{path}, line {line}: {cause}", path=state.path, line=line, cause=cause)


def _print_fields(state: State) -> None:
    for key, value in asdict(state.fields).items():
        if isinstance(value, str):
            print(f"{key}: {printable(value)}".rstrip())
        else:
            print(f"{key}:", *(f"  - {printable(step)}" for step in value), sep="\n")


def _validate(states: SessionStates, state: State, arguments: Arguments) -> int:
    if not state.exists:
        raise SoulError("There is no file {path}.", path=state.path)
    if arguments.json:
        problems = states.describe(state)["problems"]
        print_json({"path": str(state.path), "valid": not problems, "problems": problems})
    elif state.problems:
        for line, cause in state.problems:
            print(f"{state.path}, line {line}: {printable(str(cause))}")
    else:
        print(
            f"{state.path} is {'free-form text, with no fields' if state.free_form else 'valid'}."
        )
    return 1 if state.problems else 0


def _add_rules(soul: Soul, project: Path) -> None:

    file = soul.memory.file_of(ProjectMemory(project))
    added = add_rules(soul.memory, project)
    print(f"Added the rules to {file}." if added else f"{file} has the rules already.")
