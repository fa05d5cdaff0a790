"""A problem in a memory file, and its fix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message
from soul.model.base.secrets import mask_secrets
from soul.model.storage.files.service import TextEdit

Kind = Literal[
    "dead-path",
    "missing-command",
    "duplicate",
    "conflict",
    "secret",
    "hidden-text",
    "conflict-markers",
    "too-large",
]


@dataclass(frozen=True)
class TextFix:
    title: Message
    edit: TextEdit = field(compare=False)


class OtherLine(NamedTuple):
    """The one that a line repeats or contradicts."""

    line: int  # from 1
    file: Path | None = None  # if it is another


@dataclass(frozen=True)
class Problem:
    line: int  # from 1
    start: int  # columns, as indexes into the line
    end: int
    kind: Kind
    message: Message
    fix: TextFix | None = None
    other: OtherLine | None = None
    subject: str = field(default="", repr=False)  # the text that it is about, wherever that moves
    id: str = ""  # by which it is dismissed; the checker gives it
    is_dismissed: bool = False

    def describe_fix(self, text: str) -> Message:
        """Names the line, but not a secret that is on it."""
        line = reveal_hidden(mask_secrets(text.split("\n")[self.line - 1].strip()))
        return Message("{fix}: “{line}”", fix=self.fix and self.fix.title, line=line)


def line_fix(title: Message, lines: Sequence[str], old: range, new: Sequence[str] = ()) -> TextFix:
    """Put `new` in place of the lines `old`, wherever they have moved to; if gone, do nothing."""
    wanted = list(lines[old.start : old.stop])

    def places(among: Sequence[str]) -> list[int]:
        starts = (at for at, line in enumerate(among) if line == wanted[0])
        return [at for at in starts if list(among[at : at + len(wanted)]) == wanted]

    def edit(text: str) -> str:
        now = text.split("\n")
        before, after = places(lines), places(now)
        if len(after) >= len(before):  # or a fix run twice would remove the last copy too
            at = after[before.index(old.start)]
            now[at : at + len(wanted)] = new
        return "\n".join(now)

    return TextFix(title, edit)
