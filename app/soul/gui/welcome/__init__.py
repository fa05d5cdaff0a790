"""The sheet of a first launch."""
