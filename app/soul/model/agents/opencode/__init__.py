"""OpenCode: its logs and its wiring."""

NAME = "OpenCode"
