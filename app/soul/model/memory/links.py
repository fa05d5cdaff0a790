"""What a line of memory points at: a web page, a heading or a file."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from soul.model.base.messages import SoulError
from soul.model.base.paths import exists, is_inside, real_path

SAFE_TO_OPEN = (".md", ".mdc", ".markdown")  # any other file is only shown in its folder
LINK = re.compile(
    r"\[[^\[\]]*\]\(<?([^()\s<>]+)>?(?: \"[^\"]*\")?\)"
    r"|(https?://[^\s<>)`]*[^\s<>)`.,;:。，])"
    r"|`([^`]*[./][^`]*)`"
    r"|(?<!\S)@([\w~./-]*\w)"
    r"|((?:[\w.~-]+/)+[\w.-]*\w|[\w-]+\.md\b)"
)


class Link(NamedTuple):
    address: str

    @property
    def is_web(self) -> bool:
        return self.address.lower().startswith(("http://", "https://"))

    @property
    def anchor(self) -> str:
        """The heading that it names, if it points into the same file."""
        return unquote(self.address[1:]).lower() if self.address.startswith("#") else ""

    def locate(self, folder: Path, project: Path | None, home: Path) -> tuple[Path, int]:
        """The file and its line, from 0. With a `project`, nothing outside that is found."""
        name, line = self.address.partition("#")[0], 0
        if numbered := re.fullmatch(r"(.+?):(\d{1,9})(?:[:-]\d+)?", name):
            name, line = numbered[1], max(int(numbered[2]) - 1, 0)
        for spelling in (name, unquote(name)):
            for start in filter(None, (folder, project)):
                path = home / spelling[2:] if spelling.startswith("~/") else start / spelling
                if not exists(path):
                    continue
                if project and not is_inside(path, project):
                    raise SoulError("{path} is not in this project.", path=name)
                return real_path(path), line
        raise SoulError("{path} does not exist.", path=name)


def link_at(line: str, column: int) -> Link | None:
    """Find the link at a column, or else the nearest on the line."""
    nearest = min(
        LINK.finditer(line),
        key=lambda found: max(found.start() - column, column - found.end(), 0),
        default=None,
    )
    return nearest and Link(nearest[nearest.lastindex or 0])


def anchors_in(text: str) -> set[str]:
    """The headings of the same file that a text links to."""
    return {Link(found[1]).anchor for found in LINK.finditer(text) if found[1]} - {""}


def is_markdown(path: Path) -> bool:
    """Whether a path leads to a Markdown file. A symlink may have any name."""
    return real_path(path).suffix.lower() in SAFE_TO_OPEN
