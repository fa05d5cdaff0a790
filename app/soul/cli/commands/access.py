"""Print the sandbox's answer, allow, deny or ask, whether or not it is switched on."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from soul.cli.options import (
    add_json_option,
    add_project_option,
    chosen_folder,
    chosen_project,
    print_json,
)
from soul.model.core import Soul
from soul.model.projects.sandbox import Action, Sandbox


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=get_args(Action))
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="of several the strictest answer counts; with --project, relative to the project",
    )
    add_project_option(parser)
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    project = chosen_project(soul, arguments)
    sandbox = Sandbox(project, soul.storage.locations.home)
    verdict = sandbox.decide_all(arguments.action, arguments.paths, chosen_folder(arguments))
    if arguments.json:
        print_json({**verdict._asdict(), "sandbox": project.sandbox})
    else:
        print(verdict.answer)
