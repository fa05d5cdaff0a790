"""A token estimate that needs no tokenizer."""

CHARACTERS_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    """Four ASCII characters, or one Chinese or Japanese character, make about one token."""
    narrow = len(text.encode("ascii", "ignore"))
    return -(-narrow // CHARACTERS_PER_TOKEN) + len(text) - narrow
