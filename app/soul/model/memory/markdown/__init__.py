"""The structure of a memory file, and edits of single lines."""
