"""Serve Soul's tools to an agent over MCP, on stdio."""

from soul.cli.options import Parser

# There is no `run`: the server is a front end of its own, which `soul.__main__` starts.
configure = Parser.add_project
