"""The little Markdown that agents interpret: `@imports`, front matter, and Soul's marked block."""

import json
import re
from collections.abc import Callable
from typing import Any

from soul.model.agents.formats.globs import split_at_commas
from soul.model.agents.formats.jsonc import listed
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.fences import without_code_blocks

BEGIN = "<!-- soul:begin (a copy kept current by Soul; edit About You there, not here) -->"
END = "<!-- soul:end -->"

SHARED_IMPORT = rf"(?m)^@(?:\.\.?/)?{re.escape(SHARED_FILE)}[ \t]*(?:\n|\Z)"
FRONT_MATTER = r"(?s)---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)"
# Agents take a glob, or a sentence with a colon, without the quotes that YAML asks for.
BARE_VALUE = r"""(?m)^([\w-]+: +)([*`@].*|"[^"\\\n]*" +[^\s#].*|[^\s"'\[{#][^#\n]*: .*)"""
# Bounded, since each length of a run that nothing closes costs a search to the end.
CODE_OR_MENTION = r"(?s)(`{1,16}).*?\1|(?<![^ \t\n])@[A-Za-z./][^ \t\n\0]*"
# A begin whose end was deleted must not swallow the person's text up to a later block.
BLOCK = (
    r"^<!-- soul:begin\b[^\n]*\n"
    r"(?:(?!<!-- soul:(?:begin|end)\b)[^\n]*\n)*+"
    r"<!-- soul:end -->[ \t]*$\n?"
)


def has_block(text: str) -> bool:
    return _find(text) is not None


def block_content(text: str) -> str | None:
    found = _find(text)
    return "\n".join(found[0].strip().split("\n")[1:-1]) if found else None


def with_block(text: str, content: str) -> str:
    """Replace the block where it stands, or add it at the end. `content` holds no marker."""
    block = "\n".join(filter(None, (BEGIN, content.strip(), END))) + "\n"
    if found := _find(text):
        return text[: found.start()] + block + strip_block(text[found.end() :])
    if not text:
        return block
    return text + ("\n" if text.endswith("\n") else "\n\n") + block


def strip_block(text: str) -> str:
    """Remove Soul's block, leaving the person's own text."""
    if not has_block(text):
        return text
    own, *tails = re.split(BLOCK, text, flags=re.MULTILINE)
    pieces = [own]
    for tail in tails:
        if pieces[-1].endswith("\n\n") and not tail[:1].strip():
            pieces[-1] = pieces[-1][:-1]
        pieces.append(tail)
    return "".join(pieces)


def blank_block(text: str) -> str:
    """Blank out Soul's block, leaving every other character where it was."""
    found = _find(text)
    return text.replace(found[0], re.sub(".", " ", found[0])) if found else text


def _find(text: str) -> re.Match[str] | None:
    return re.search(BLOCK, text, re.MULTILINE) if "<!-- soul:begin" in text else None


def without_comments(text: str) -> str:
    """Remove HTML comments, in time linear in the text."""
    closed, end, rest = text.rpartition("-->")
    return re.sub("(?s)<!--.*?-->", "", closed + end) + rest


def front_matter_of(text: str) -> dict[str, Any] | None:
    """Read the front matter, whose plain values are all text. None if the YAML is broken."""
    if not (front := re.match(FRONT_MATTER, text)):
        return {}
    import yaml  # noqa: PLC0415 - slow for a hook to import

    source = re.sub(BARE_VALUE, lambda found: found[1] + json.dumps(found[2].strip()), front[1])
    try:
        fields = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else {}


def front_matter_words(text: str, key: str) -> set[str] | None:
    """Read one key's value, be it a list or words with commas. None if the YAML is broken."""
    front = re.match(FRONT_MATTER, text)
    if (fields := front_matter_of(text) if front and key in front[1] else {}) is None:
        return None
    value = fields.get(key) or ""
    items = listed(value) or [value]
    if not all(isinstance(item, str) for item in items):
        return None
    return {word for item in items for word in split_at_commas(item)}


def import_names(text: str) -> list[str]:
    """Every `@path` outside code."""
    if "@" not in text:
        return []
    prose = re.sub(r"`[^`\n]*`", " ", without_code_blocks(text))
    return re.findall(r"(?<!\S)[*_]*@((?:\\ |[^\s\0])+)", prose)


def mentions(text: str) -> list[str]:
    """Every `@word` that Gemini CLI takes for an import, whether or not there is such a file."""
    found = re.finditer(CODE_OR_MENTION, text) if "@" in text else ()
    return [mention[0][1:] for mention in found if not mention[1]]


def replace_mentions(text: str, replace: Callable[[str], str]) -> str:
    if "@" not in text:
        return text
    return re.sub(CODE_OR_MENTION, lambda found: found[0] if found[1] else replace(found[0]), text)


def quoted(mention: str) -> str:
    word = re.split("[，。；：！？、]", mention)[0].rstrip(".,;:!?)")
    return f"`{word}`{mention[len(word) :]}"


def quote_mentions(text: str) -> str:
    """Put each `@word` in backticks, where it is no import."""
    return replace_mentions(text, quoted)


def with_paragraph(text: str, paragraph: str) -> str:
    if not text.strip():
        return f"{text}{paragraph}\n"
    gap = "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{paragraph}\n"


def globs_named(text: str, key: str) -> set[str]:
    """Read a rule file's globs. Agents take them as written, where YAML would not."""
    front = re.match(FRONT_MATTER, text)
    if not (value := front and re.search(rf"(?m)^{key}:(.*(?:\n[ \t-].*)*)", front[1])):
        return set()
    if (globs := front_matter_words(f"---\n{value[0]}\n---\n", key)) is None:
        rows = (re.sub(r"^\s*- |^\s*\[|\]\s*$", "", row) for row in value[1].split("\n"))
        globs = {*split_at_commas(",".join(rows))}
    return {re.sub(r"\s+#.*", "", glob).strip("'\"") for glob in globs} - {""}
