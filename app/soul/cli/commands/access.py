"""Print the sandbox's answer, allow, deny or ask, whether or not it is switched on."""

from typing import get_args

from soul.cli.options import Arguments, Parser, print_json
from soul.model.core import Soul
from soul.model.projects.sandbox import Action, Sandbox


def configure(parser: Parser) -> None:
    parser.add_argument("action", choices=get_args(Action))
    parser.add_argument(
        "paths",
        nargs="+",
        type=str,
        metavar="PATH",
        help="of several the strictest answer counts; with --project, relative to the project",
    )
    parser.add_project()
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    project = arguments.chosen_project(soul)
    sandbox = Sandbox(project, soul.storage.locations.home)
    verdict = sandbox.decide_all(arguments.action, arguments.paths, arguments.chosen_folder())
    if arguments.json:
        print_json({**verdict._asdict(), "sandbox": project.sandbox})
    else:
        print(verdict.answer)
