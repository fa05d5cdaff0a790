"""Add a line to About You, to your rules or to a project's memory."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import (
    add_json_option,
    text_argument,
)
from soul.cli.saving import add_destination_options, named_destination, print_saved
from soul.model.core import Soul
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.memory.markdown.insertion import clean_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", type=text_argument, metavar="TEXT")
    add_destination_options(parser, "add it to this project's memory instead of About You")
    add_json_option(parser)


def run(soul: Soul, arguments: Namespace) -> None:
    destination = named_destination(soul, arguments) or ABOUT_YOU
    text = " ".join(arguments.text)
    line = clean_line(text)
    cautions = soul.inbox.cautions.about(line, destination)
    label = soul.inbox.decisions.remember(text, destination, arguments.heading)
    print_saved(soul, arguments, label, destination, line, cautions)
