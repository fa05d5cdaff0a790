"""A text file as Soul edits it: plain `\\n` text that remembers how it was saved."""

import re
from pathlib import Path

from msgspec import Struct

from soul.model.base.diffs import hunks
from soul.model.base.messages import SoulError
from soul.model.base.paths import refuse_name
from soul.model.storage.files.encoding import Encoding, recognise


class TextFile(Struct, frozen=True):
    path: Path
    raw: bytes | None  # None when there is no such file
    text: str
    encoding: Encoding | None  # None when unknown: `text` is then a best effort, for reading only

    @classmethod
    def decode(cls, path: Path, raw: bytes | None) -> "TextFile":
        encoding = recognise(raw or b"")
        text = (encoding or Encoding()).decode(raw or b"", "replace")
        return cls(path, raw, text.replace("\r\n", "\n").replace("\r", "\n"), encoding)

    @property
    def exists(self) -> bool:
        return self.raw is not None

    def writable_encoding(self) -> Encoding:
        if self.encoding is None:
            raise SoulError(
                "{path} is not UTF-8, and its encoding is unclear, so Soul only reads it. "
                "Save it as UTF-8 to edit it here.",
                path=self.path,
            )
        return self.encoding

    def encode(self, text: str) -> bytes:
        """`text` saved the way this file was; lines that did not change keep their bytes."""
        encoding = self.writable_encoding()
        original = encoding.decode(self.raw or b"")
        try:
            return encoding.encode(_with_endings_of(original, text) if "\r" in original else text)
        except UnicodeEncodeError as error:
            refuse_name(error)
            raise SoulError(
                "{path} is saved as {encoding}, which has no {character}. "
                "Remove that character, or save the file as UTF-8.",
                path=self.path,
                encoding=encoding.codec.upper(),
                character=repr(error.object[error.start]),
            ) from error


def _with_endings_of(original: str, text: str) -> str:
    pieces = re.split(r"(\r\n|\r|\n)", original)
    old_lines, endings = pieces[::2], pieces[1::2]
    usual = max(("\r\n", "\n", "\r"), key=endings.count)
    endings.append(usual)
    lines = text.split("\n")
    for hunk in reversed(hunks(old_lines, lines)):
        endings[hunk.start : hunk.end] = [usual] * len(hunk.lines)
    endings[-1] = ""
    for number in range(1, len(lines)):
        # A lone CR, then an empty line's LF, would be read back as one CRLF.
        if endings[number - 1] == "\r" and not lines[number] and endings[number] == "\n":
            endings[number] = "\r"
    return "".join(line + ending for line, ending in zip(lines, endings, strict=True))
