"""List what others changed in memory files, keep or revert it, or tell a line's story."""

import time
from pathlib import Path

from soul.cli.options import Arguments, Parser, path_argument, print_json, printable
from soul.model.agents.registry import agent_homes
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_file, real_path
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import shortened
from soul.model.changes.changes import Change
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", choices=["keep", "revert"], help="what to do")
    parser.add_argument("ids", nargs="*", metavar="ID", help="changes to keep, or one to revert")
    parser.add_argument(
        "--line", type=str, metavar="FILE:N", help="that line's story, newest first"
    )
    parser.add_scope("every project")


def run(soul: Soul, arguments: Arguments) -> None:
    if arguments.action:
        _decide(soul, arguments)
        return
    if arguments.line:
        changes, nothing = _story(soul, arguments), "Nothing is known of that line's past."
    else:
        changes = soul.changes.unseen(arguments.chosen_scope(soul))
        nothing = "Nothing has changed. `soul scan` looks again."
    if arguments.json:
        print_json([change.to_json() for change in changes])
        return
    for change in changes:
        _print(change)
    if not changes:
        print(nothing)


def _decide(soul: Soul, arguments: Arguments) -> None:
    changes = [soul.changes.get(one) for one in dict.fromkeys(arguments.ids)]
    if arguments.action == "keep" and changes:
        arguments.print_change(soul.changes.keep(changes))
    elif len(changes) == 1:
        arguments.print_change(soul.changes.revert(changes[0]), changes[0].file)
    else:
        raise SoulError("Name the changes to keep, or one to revert, by ids from `soul changes`.")


def _story(soul: Soul, arguments: Arguments) -> list[Change]:
    name, _, number = arguments.line.rpartition(":")
    if not (name and number.isdecimal() and int(number)):
        raise SoulError("Give the line as FILE:N, such as AGENTS.md:12.")
    file = path_argument(name)
    if not is_file(file):
        raise SoulError("There is no file {path}.", path=file)
    file, memory = Path(real_path(file.parent), file.name), soul.memory
    folder = arguments.chosen_folder() if memory.places.holds(file) else file.parent
    is_global = memory.places.is_personal(file) or file.parent in agent_homes(
        soul.storage.locations
    )
    project = None if is_global else memory.projects.root_of(str(folder))
    if store := memory.note_stores.holding(file):
        project = store.project
    return soul.line_stories.of(file, int(number) - 1, project)


def _print(change: Change) -> None:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(change.time))
    rows = [f"{change.id}  {when}  {change.file}  {change.author.name}"]
    if change.turn:
        rows.append(f"  turn {change.turn.id}: {shortened(change.turn.request, 100)}")
    rows += (f"  - {text}" for text in change.delta.removed)
    rows += (f"  + {text}" for text in change.delta.added)
    if change.conflict:
        rows.append(f"  conflicts with “{mask_secrets(change.conflict.text)}”")
    print(*(printable(reveal_hidden(row)) for row in rows), sep="\n")
