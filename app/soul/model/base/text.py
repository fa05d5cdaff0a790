"""Measuring and shortening text."""

CHARACTERS_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    """Four ASCII characters, or one Chinese or Japanese character, make about one token."""
    narrow = len(text.encode("ascii", "ignore"))
    return -(-narrow // CHARACTERS_PER_TOKEN) + len(text) - narrow


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def one_line(text: str) -> str:
    return " ".join(text.split())
