"""Codex: its logs and its wiring."""

NAME = "Codex"
