"""Parses the command line and runs one command."""

import argparse
import io
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from soul import __version__
from soul.cli import commands
from soul.cli.options import HOW_TO_ANSWER, INTERRUPTED, Arguments, Parser
from soul.model.base.messages import SoulError
from soul.model.core import Soul
from soul.model.projects.registrar import LOOKALIKE_TOPICS

DESCRIPTION = "Say it once, and every agent knows it. With no command, opens the window."


def window_request(arguments: list[str]) -> argparse.Namespace | None:
    """What the window should open with, or None when the arguments name a command."""
    _use_utf8()
    if arguments and (_command(arguments[0]) or arguments[0] in ("-h", "--help")):
        return None
    parser = window_parser()
    request = parser.parse_args(arguments)
    for folder in request.folders:
        if not folder.exists():
            parser.error(f"{folder} is neither a command nor a folder")
    return request


def run_command(arguments: list[str]) -> int:
    _use_utf8()
    command = _command(arguments[0]) if arguments else None
    if command is None:
        print(overview())
        return 0
    options = command_parser(command).parse_args(arguments[1:], Arguments())
    try:
        with Soul.as_started() as soul:
            status: int | None = command.run(soul, options)
        sys.stdout.flush()
        for topic, notice in soul.storage.notices.posted.items():
            advice = [HOW_TO_ANSWER] if topic.startswith(LOOKALIKE_TOPICS) else []
            print("soul:", notice, *advice, file=sys.stderr)
    except BrokenPipeError:  # as in `soul history | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (SoulError, OSError, UnicodeError) as error:
        print("soul:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status or 0


def window_parser() -> Parser:
    parser = Parser(prog="soul", description=DESCRIPTION)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="project to open")
    parser.add_flag("--tray", help="show only the tray icon")
    parser.add_flag("--quick", help="open the quick-edit window")
    parser.add_argument("--version", action="version", version=f"soul {__version__}")
    return parser


def command_parser(command: ModuleType) -> Parser:
    parser = Parser(prog=f"soul {command_name(command)}", description=command.__doc__)
    command.configure(parser)
    return parser


def all_commands() -> list[ModuleType]:
    from pkgutil import iter_modules  # noqa: PLC0415 - only for the help

    return [import_module(f"{commands.__name__}.{m.name}") for m in iter_modules(commands.__path__)]


def command_name(command: ModuleType) -> str:
    # A module whose name would be a keyword ends in an underscore.
    return command.__name__.rpartition(".")[2].rstrip("_")


def overview() -> str:
    rows = (f"  {command_name(c):<12}{(c.__doc__ or '').splitlines()[0]}" for c in all_commands())
    return "\n".join([window_parser().format_help(), "commands (each takes --help):", *rows])


def _command(name: str) -> ModuleType | None:
    if name.isascii() and name.isalpha():
        for module in (f"{commands.__name__}.{name}", f"{commands.__name__}.{name}_"):
            if find_spec(module):
                return import_module(module)
    return None


def _use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
