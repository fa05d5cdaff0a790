"""A text file as Soul edits it: plain `\\n` text that remembers how it was saved."""

import codecs
import re
from pathlib import Path

from msgspec import Struct

from soul.model.base.merge import hunks
from soul.model.base.messages import SoulError
from soul.model.base.paths import refuse_name

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Each further choice makes a short file likelier to be misread.
WIDE_CODECS, OLDER_CODECS = ["utf_16_le", "utf_16_be"], ["gbk", "cp932", "cp1252"]


class Encoding(Struct, frozen=True):
    codec: str = "utf-8"
    mark: bytes = b""

    def decode(self, raw: bytes, errors: str = "strict") -> str:
        return raw.removeprefix(self.mark).decode(self.codec, errors)

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)

    def round_trips(self, raw: bytes) -> bool:
        try:
            return self.encode(self.decode(raw)) == raw
        except UnicodeError:
            return False


def _recognise(raw: bytes) -> Encoding | None:
    """Find the encoding that reads `raw` and writes the same bytes back, if there is one."""
    marked = (Encoding(codec, mark) for mark, codec in BYTE_ORDER_MARKS if raw.startswith(mark))
    if encoding := next(marked, None):
        return encoding if encoding.round_trips(raw) else None
    if b"\0" not in raw and Encoding().round_trips(raw):
        return Encoding()
    from charset_normalizer import from_bytes  # noqa: PLC0415 - a hook meets only UTF-8, as a rule

    best = from_bytes(raw, cp_isolation=WIDE_CODECS if b"\0" in raw else OLDER_CODECS).best()
    encoding = Encoding(best.encoding) if best else Encoding()
    return encoding if encoding.round_trips(raw) else None


class TextFile(Struct, frozen=True):
    path: Path
    raw: bytes | None  # None when there is no such file
    text: str
    encoding: Encoding | None  # None when unknown: `text` is then a best effort, for reading only

    @classmethod
    def decode(cls, path: Path, raw: bytes | None) -> "TextFile":
        encoding = _recognise(raw or b"")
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
