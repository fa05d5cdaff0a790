"""Add a line to About You, to your rules or to a project's memory."""

from soul.cli.options import Arguments, Parser
from soul.cli.saving import add_destination_options, named_destination, print_saved
from soul.model.core import Soul
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.memory.markdown.insertion import clean_line


def configure(parser: Parser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    add_destination_options(parser, "add it to this project's memory instead of About You")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    destination = named_destination(soul, arguments) or ABOUT_YOU
    text = " ".join(arguments.text)
    line = clean_line(text)
    cautions = soul.inbox.cautions.about(line, destination)
    label = soul.lines.remember(text, destination, arguments.heading)
    print_saved(soul, arguments, label, destination, line, cautions)
