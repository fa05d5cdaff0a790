"""Add a line to About You or to a project's memory."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import (
    add_json_option,
    add_project_option,
    chosen_project,
    text_argument,
)
from soul.cli.saving import print_saved
from soul.model.core import Soul
from soul.model.memory.markdown.insertion import clean_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", type=text_argument, metavar="TEXT")
    add_project_option(parser, "add it to this project's memory instead of About You")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    project = chosen_project(soul, arguments).path if arguments.project else None
    text = " ".join(arguments.text)
    label = soul.inbox.decisions.remember(text, project)
    print_saved(soul, arguments, label, project, clean_line(text))
