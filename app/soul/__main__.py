"""The entry points. Each front end is imported only when it is the one asked for."""

# ruff: noqa: PLC0415

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from soul.starting import import_msgspec_alone, with_options_last


def main(argv: Sequence[str] | None = None) -> int:
    arguments = with_options_last(list(sys.argv[1:] if argv is None else argv))
    owns_process = argv is None
    if owns_process:  # importing makes many objects and no garbage, and ending needs no tidying
        gc.disable()
        atexit.register(gc.freeze)
    if arguments[:1] == ["hook"] and arguments[1:2] not in (["-h"], ["--help"]):
        from soul.hook.main import run

        status = run(arguments[1:])
        if owns_process:
            os._exit(status)  # it has closed all that it opened, and an agent is waiting
        return status

    if owns_process:
        import_msgspec_alone()
    from soul.cli.main import run_command, window_request

    if request := window_request(arguments):
        from soul.gui.main import open_window

        return open_window(request.folders, tray=request.tray, quick=request.quick)
    if owns_process:
        gc.freeze()
        gc.enable()
    return _serve_mcp(arguments[1:]) if arguments[:1] == ["mcp"] else run_command(arguments)


def _serve_mcp(arguments: list[str]) -> int:
    from soul.cli.commands import mcp
    from soul.cli.main import command_parser
    from soul.mcp.server import serve

    return serve(command_parser(mcp).parse_args(arguments).project)


def session_state() -> int:
    return main(sys.argv[1:] if sys.argv[1:] == ["--version"] else ["state", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
