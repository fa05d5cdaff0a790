"""Triggers and effects: when a saved line applies to a tool call, and what then happens."""
