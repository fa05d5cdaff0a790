"""Pending Candidates."""
