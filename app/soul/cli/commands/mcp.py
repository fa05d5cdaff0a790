"""Serve Soul's tools to an agent over MCP, on stdio."""

from argparse import ArgumentParser

from soul.cli.options import add_project_option


# There is no `run`: the server is a front end of its own, which `soul.__main__` starts.
def configure(parser: ArgumentParser) -> None:
    add_project_option(parser)
