"""Finding rules in text and comparing them, as pure functions."""
