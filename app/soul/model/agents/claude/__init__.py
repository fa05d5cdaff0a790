"""Claude Code: its logs and its wiring."""

NAME = "Claude Code"
