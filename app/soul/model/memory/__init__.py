"""The memory files: where lines go, how they are changed and undone, and their checks."""
