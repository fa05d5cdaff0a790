"""List, add or remove the folders that agents may read for a project."""

import sys
from functools import partial

from soul.cli.options import Arguments, Parser, path_argument, print_json
from soul.model.base.secrets import secret_warning
from soul.model.core import Soul
from soul.model.projects.references import describe_references, without_reference


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="add a folder, or change the note of one that is listed")
    actions.add_parser("list", help="the folders, with missing and duplicate ones flagged")
    remove = actions.add_parser("remove", help="take a folder off the list")
    for action in (add, remove):
        action.add_argument("path", type=path_argument, metavar="PATH")
    add.add_argument("--note", help="what agents will find there")
    for action in actions.choices.values():
        action.add_project()
        action.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    project = arguments.chosen_project(soul)
    projects = soul.memory.projects
    if arguments.action == "add":
        project = projects.add_reference(project.path, arguments.path, arguments.note)
        if warning := secret_warning(arguments.note or ""):
            print(f"warning: {warning}", file=sys.stderr)
    elif arguments.action == "remove":
        project = projects.update(project.path, partial(without_reference, path=arguments.path))
    rows = describe_references(project)
    if arguments.json:
        print_json(rows)
    elif not rows:
        print(f"{project.title} has no reference directories.")
    else:
        for row in rows:
            line = " — ".join(filter(None, (row["path"], row["note"])))
            print(f"{line}  ({row['problem']})" if "problem" in row else line)
