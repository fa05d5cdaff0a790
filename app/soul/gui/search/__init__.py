"""The search overlay, and the reader of whole sessions beside its results."""
