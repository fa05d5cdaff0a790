"""Finds, groups and accepts candidates."""
