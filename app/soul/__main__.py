"""The entry points. Each front end is imported only when it is the one asked for."""

import sys
from collections.abc import Sequence

from soul.cli.main import run_command


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    return run_command(arguments)


def session_state() -> int:
    return main(["state", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
