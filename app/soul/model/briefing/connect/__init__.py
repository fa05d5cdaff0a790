"""Connecting agents, and keeping them connected."""
