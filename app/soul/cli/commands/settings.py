"""Show Soul's settings, or change one."""

import json
from argparse import ArgumentParser, Namespace

from soul.cli.assignment import assign, flatten
from soul.cli.options import add_json_option, print_json, text_argument
from soul.model.base.records import to_json
from soul.model.core import Soul


def configure(parser: ArgumentParser) -> None:
    add_json_option(parser)
    change = parser.add_subparsers(dest="action").add_parser("set", help="change one setting")
    change.add_argument("key", metavar="KEY")
    change.add_argument("value", metavar="VALUE", type=text_argument, help="lists are JSON")


def run(soul: Soul, arguments: Namespace) -> None:
    store = soul.storage.settings
    if arguments.action:
        store.update(lambda now: assign(now, arguments.key, arguments.value, flatten(now)))
    elif arguments.json:
        print_json(to_json(store.get()))
    else:
        for key, value in flatten(store.get()).items():
            print(f"{key}: {json.dumps(value, ensure_ascii=False)}")
