"""Gemini CLI: its logs and its wiring."""

NAME = "Gemini CLI"
