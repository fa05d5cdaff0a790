"""OpenClaw: its logs and its wiring."""

NAME = "OpenClaw"
