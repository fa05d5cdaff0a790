"""The entry points. Each front end is imported only when it is the one asked for."""

# ruff: noqa: PLC0415

import atexit
import gc
import sys
from collections.abc import Sequence

from soul.cli.reordering import with_options_last


def main(argv: Sequence[str] | None = None) -> int:
    arguments = with_options_last(list(sys.argv[1:] if argv is None else argv))
    if arguments[:1] == ["hook"] and arguments[1:2] not in (["-h"], ["--help"]):
        if argv is None:  # it ends at once, and collecting garbage would take a fifth of its time
            gc.disable()
            atexit.register(gc.freeze)
        from soul.hook.main import run

        return run(arguments[1:])

    from soul.cli.main import run_command, window_request

    if arguments[:1] == ["mcp"]:
        return _serve_mcp(arguments[1:])
    if request := window_request(arguments):
        from soul.gui.main import open_window

        return open_window(request.folders, tray=request.tray, quick=request.quick)
    return run_command(arguments)


def _serve_mcp(arguments: list[str]) -> int:
    from soul.cli.commands import mcp
    from soul.cli.main import command_parser
    from soul.mcp.main import serve

    return serve(command_parser(mcp).parse_args(arguments).project)


def session_state() -> int:
    return main(sys.argv[1:] if sys.argv[1:] == ["--version"] else ["state", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
