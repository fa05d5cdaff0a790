"""Files that look like ordinary memory, but in which a new line would be lost or do harm."""

import re
from pathlib import Path
from typing import NamedTuple

from soul.model.base import paths
from soul.model.base.messages import Message, SoulError
from soul.model.base.words import lazy
from soul.model.memory.checks.contents import conflict_markers
from soul.model.memory.markdown.outline import Outline
from soul.model.storage.files.links import stand_in_message, stand_in_problem

HEADER_LINES = 12
_REMARK = lazy(
    r"\s*(?:<!--|>|\[//\]:|[_*]{1,2}\S|#+ *(?=\W*(?:auto|generated|do not edit)))", re.IGNORECASE
)
_ABOUT_ITSELF = lazy(
    r"\W*(?:\w+:\W*)?(?:this (?:file|document)|本文件|此文件|このファイル)", re.IGNORECASE
)
_GENERATED = lazy(
    r"\b(?:auto(?:matically)?[- ]?generated|generated (?:automatically|by|from|with|file)"
    r"|(?:built|compiled|synced|rendered) from|will be overwritten)\b|@generated"
    r"|\bdo(?: not|n't) (?:edit|modify)"
    r"(?: this file| directly| manually| by hand|\W*$|\s*[.:;,—–-])"
    r"|自动生成|自動生成|请勿(?:手动|直接)(?:编辑|修改)|直接編集しない",
    re.IGNORECASE,
)
# Written once by an agent's /init, and the team's own since.
_BY_AN_AGENT = lazy(
    r"/init|\b(?:by|with) \W?(?:claude|codex|gemini|copilot|cursor|opencode|ai)\b", re.IGNORECASE
)
_OF_A_PART = lazy(r"(?<![a-z])(?:begin|start|end|section|block|below|toc)(?![a-z])", re.IGNORECASE)
_NAMED_FILE = lazy(r"[\w.][\w./-]*\.md\b")


class Generated(NamedTuple):
    path: Path
    source: Path | None  # the Markdown file that it is made from, if its header names one

    @property
    def message(self) -> Message:
        if self.source:
            return Message(
                "{name} is generated from {source}, and will be overwritten.",
                name=self.path.name,
                source=paths.relative_name(self.source, self.path.parent),
            )
        return Message(
            "{name} says that it is generated, so what is added here may be overwritten.",
            name=self.path.name,
        )


def as_generated(path: Path, text: str) -> Generated | None:
    """Tell a generated file by its header alone: "Never edit generated code" is a rule."""
    header, in_comment = [], False
    for line in text[:4000].split("\n")[:HEADER_LINES]:
        if in_comment or _REMARK.match(line) or _ABOUT_ITSELF.match(line):
            header.append(line)
        in_comment = (in_comment or "<!--" in line) and "-->" not in line
    if not any(
        _GENERATED.search(line) and not (_BY_AN_AGENT.search(line) or _OF_A_PART.search(line))
        for line in header
    ):
        return None
    top = paths.repository_folders(path.parent)[0]
    named = (
        start / name
        for name in _NAMED_FILE.findall("\n".join(header))
        for start in (path.parent, top)
    )
    sources = (
        f
        for f in named
        if paths.is_file(f) and paths.is_inside(f, top) and not paths.is_same_file(f, path)
    )
    return Generated(path, next(sources, None))


def text_link_problem(path: Path) -> Message | None:
    target = paths.link_written_as_text(path)
    return stand_in_message(path, target) if target else stand_in_problem(path)


def require_plain(path: Path, text: str) -> None:
    """Refuse to put a line into a link's stand-in, or into a merge that may yet be aborted."""
    if problem := text_link_problem(path):
        raise SoulError("{cause}", cause=problem)
    for conflict in conflict_markers(Outline(text)) if "<<<<<<<" in text else ():
        raise SoulError(
            "{name} has a merge conflict at line {line}. Resolve it, then save the line again.",
            name=path.name,
            line=conflict.line,
        )
