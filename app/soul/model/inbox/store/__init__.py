"""Candidates, their sources and the decisions on them, in the database."""
