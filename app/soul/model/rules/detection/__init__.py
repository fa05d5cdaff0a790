"""Finds lasting rules in what a person typed, offline and with no model call."""
