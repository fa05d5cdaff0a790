"""Add Soul to the applications menu, Launchpad or Start menu, or take it out."""

from soul.cli.options import Arguments, Parser
from soul.model.core import Soul
from soul.model.storage.app_menu import menu_entry, set_in_menu


def configure(parser: Parser) -> None:
    parser.add_flag("--remove", help="take it out")


def run(soul: Soul, arguments: Arguments) -> None:
    locations = soul.storage.locations
    set_in_menu(locations, not arguments.remove)
    print("Removed" if arguments.remove else "Added", locations.shorten(menu_entry(locations)))
