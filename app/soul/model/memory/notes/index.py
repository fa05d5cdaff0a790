"""An index's lines, each of which points to a topic file. They are read row by row."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

START = r"^(?P<start>[\s|]*(?:[-*+]\s+|\d+[.)]\s+)?)"
LINK = re.compile(
    r"\[(?P<title>[^]]*)\]\(<?(?P<file>[^]]+?\.md)(?:#[^)]*)?>?\)|\[\[(?P<stem>[\w.-]+)\]\]"
)
BARE_NAME = re.compile(START + r"[*`]*(?P<file>[\w./-]+\.md)[*`]*(?=[\s:]|$)")
CONTINUATION = re.compile(r"\s+(?![-*+]\s|\d+[.)]\s)\S")


class IndexLine(NamedTuple):
    name: str  # of the file, from the topics' folder
    rows: range
    text: str  # without its bullet
    span: tuple[int, int] | None  # its part of the row, if it shares that with other links

    @property
    def hook(self) -> str:
        """What it says after the link."""
        link = LINK.search(self.text) or BARE_NAME.match(self.text)
        return self.text[link.end() if link else 0 :].strip(" —–:;|*-")


def index_lines(text: str) -> Iterator[IndexLine]:
    rows = text.split("\n")
    for number, row in enumerate(rows):
        links = [*LINK.finditer(row)] or [*filter(None, [BARE_NAME.match(row)])]
        end = number + 1
        while len(links) == 1 and end < len(rows) and CONTINUATION.match(rows[end]):
            end += 1
        for link, following in zip(links, [*links[1:], None], strict=False):
            name = posixpath.normpath(unquote(link["file"] or f"{link['stem']}.md"))
            span = (link.start(), following.start() if following else len(row))
            own = row[slice(*span)] if links[1:] else re.sub(START, "", " ".join(rows[number:end]))
            yield IndexLine(
                name, range(number, end), " ".join(own.split()), span if links[1:] else None
            )


def with_index_line(text: str, name: str, new: str = "") -> str:
    """Make `new` the index's line for a topic file, or with none take that out."""
    rows, own = text.split("\n"), [line for line in index_lines(text) if line.name == name]
    for line in reversed(own):
        first = rows[line.rows.start]
        if line.span:
            parts = (first[: line.span[0]], new and f"{new} ", first[line.span[1] :])
            rows[line.rows.start] = "".join(parts).rstrip()
        else:
            start = first.removesuffix(re.sub(START, "", first))
            rows[line.rows.start : line.rows.stop] = [start + new] if new else []
    if new and not own:
        return text + "\n" * (bool(text) and not text.endswith("\n")) + f"- {new}\n"
    return "\n".join(rows)
