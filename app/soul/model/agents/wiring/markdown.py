"""The little Markdown that agents interpret. A full parser would cost a hook too much time."""

import re

CODE = r"^[ \t]*(```+|~~~+).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`"


def import_names(text: str) -> list[str]:
    """Every `@path` outside code."""
    if "@" not in text:
        return []
    prose = re.sub(CODE, " ", text, flags=re.MULTILINE | re.DOTALL)
    return re.findall(r"(?<!\S)@((?:\\ |[^\s\0])+)", prose)


def with_paragraph(text: str, paragraph: str) -> str:
    if not text.strip():
        return f"{text}{paragraph}\n"
    gap = "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{paragraph}\n"
