"""Locations, settings, safe writes, merging, versions and the database."""
