"""Show Soul's settings, or change one."""

import json
import sys
from pathlib import Path

from soul.cli.assignment import assign, flatten, setting_named
from soul.cli.options import Arguments, Parser, for_terminal, path_argument, print_json
from soul.model.base.messages import SoulError
from soul.model.base.records import to_json
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    parser.add_json()
    change = parser.add_subparsers(dest="action").add_parser("set", help="change one setting")
    change.add_argument("key", metavar="KEY")
    change.add_argument("value", metavar="VALUE", help="lists are JSON")
    change.add_argument(
        "--bring-from",
        type=path_argument,
        metavar="DIR",
        help="with memoryFolder: merge the memory files in DIR into it",
    )


def run(soul: Soul, arguments: Arguments) -> None:
    store = soul.storage.settings
    if arguments.action and setting_named(arguments.key, flatten(store.get())) == "memoryFolder":
        _move_memory(soul, arguments.value, arguments.bring_from)
    elif arguments.action:
        if arguments.bring_from:
            raise SoulError("--bring-from goes with memoryFolder only.")
        store.update(lambda now: assign(now, arguments.key, arguments.value, flatten(now)))
    elif arguments.json:
        print_json(to_json(store.get()))
    else:
        for key, value in flatten(store.get()).items():
            print(f"{key}: {json.dumps(value, ensure_ascii=False)}")


def _move_memory(soul: Soul, chosen: str, source: Path | None) -> None:
    # Into a folder that has memory already, nothing is merged unasked.
    move = soul.upkeep.folder_move
    old, new = soul.storage.memory_folder, soul.storage.folder_named(chosen)
    leaves_files = move.would_leave_files(chosen)
    if source is None and leaves_files and not move.files_in(new):
        source = old
    move.move(chosen, source)
    if source:
        print(f"Your memory files are now in {new}. Those in {source} stay as they were.")
    elif leaves_files:
        again = ["soul", "settings", "set", "memoryFolder", chosen, "--bring-from", str(old)]
        advice = f"{new} has memory files already, and Soul now uses those. To merge yours in, run:"
        print(advice, for_terminal(again), sep="\n  ", file=sys.stderr)
