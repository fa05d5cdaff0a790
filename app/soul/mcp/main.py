"""`soul mcp`: one JSON-RPC message a line, until the agent closes standard input."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import BinaryIO

from soul.mcp.server import MESSAGE_LIMIT, Server
from soul.model.base.locations import Locations
from soul.model.caller import Caller
from soul.model.core import Soul


def serve(folder: Path | None = None) -> int:
    """`folder` is where the agent works; by default, where it started the server."""
    output = sys.stdout.buffer
    with (
        Soul(Locations.detect()) as soul,
        redirect_stdout(sys.stderr),  # a stray print would break the protocol
        suppress(BrokenPipeError, KeyboardInterrupt),
    ):
        server = Server(Caller(soul, folder or Path.cwd()), follows_agent=folder is None)
        for line in _lines(sys.stdin.buffer):
            if reply := server.answer(line):
                output.write(reply + b"\n")
                output.flush()
    return 0


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of an overlong line only enough is kept to refuse it."""
    while line := stream.readline(MESSAGE_LIMIT + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MESSAGE_LIMIT)
        if line.strip():
            yield line
