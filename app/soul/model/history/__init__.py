"""Watches and ingests logs; turns, summaries and recall."""
