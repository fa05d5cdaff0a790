"""Save a candidate as a line of memory."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from soul.cli.options import (
    add_json_option,
    add_project_option,
    chosen_project,
    print_change,
    text_argument,
)
from soul.cli.saving import print_saved
from soul.model.core import Soul
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.decisions import Acceptance


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--layer", choices=("system", "project"), help="system is About You")
    parser.add_argument("--text", type=text_argument, help="save this wording instead")
    parser.add_argument("--heading", type=text_argument, help="save it under this heading")
    parser.add_argument("--replace", action="store_true", help="drop the line it contradicts")
    add_project_option(parser, "save it in this project (default: the one it was said in)")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    offered = Acceptance.as_offered(soul.inbox.get(arguments.id))
    choice = replace(
        offered,
        text=offered.text if arguments.text is None else arguments.text,
        project=_destination(soul, offered.candidate, arguments),
        heading=arguments.heading,
        replace=arguments.replace,
    )
    label = soul.inbox.decisions.accept([choice])
    if choice.adds_a_line:
        print_saved(soul, arguments, label, choice.project, choice.line)
    else:
        print_change(arguments, label)


def _destination(soul: Soul, candidate: Candidate, arguments: Namespace) -> Path | None:
    if arguments.layer == "system":
        return None
    if arguments.project:
        return chosen_project(soul, arguments).path
    if arguments.layer == "project":
        said_in = next(iter(candidate.said_in), None)
        return candidate.project or said_in or chosen_project(soul, arguments).path
    return candidate.project
