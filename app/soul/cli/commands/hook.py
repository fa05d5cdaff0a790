"""Answer an agent's hook: JSON in, JSON out. `soul connect` sets this up."""

from argparse import REMAINDER

from soul.cli.options import Parser


# There is no `run`: the hook is a front end of its own, which `soul.__main__` starts.
def configure(parser: Parser) -> None:
    parser.add_argument("agent", nargs="?", default="", metavar="AGENT")
    parser.add_argument("event", nargs="?", default="", metavar="EVENT", help="start or tool")
    parser.add_argument("rest", nargs=REMAINDER, metavar="...", help="ignored")
