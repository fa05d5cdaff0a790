"""Choosing where a line goes, and saving it with the same checks from anywhere."""
