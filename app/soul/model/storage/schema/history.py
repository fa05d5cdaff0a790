"""Format 1: logs, sessions and turns."""

STATEMENTS: tuple[str, ...] = ()
