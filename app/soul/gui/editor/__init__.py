"""The one Markdown editor, and the open documents behind it."""
