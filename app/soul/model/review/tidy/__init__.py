"""A review of memory files, in which a model proposes itemised edits."""
