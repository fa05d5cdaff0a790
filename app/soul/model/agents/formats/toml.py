"""Reads TOML. The parser is imported on first use, which a hook mostly avoids."""

from typing import Any


def load_toml(text: str) -> dict[str, Any]:
    import tomllib  # noqa: PLC0415

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("Nested too deeply") from None
