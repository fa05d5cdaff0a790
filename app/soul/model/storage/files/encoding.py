"""Recognises how a text file is encoded."""

import codecs
import re

from msgspec import Struct

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
COMMON_SHARE = 0.9


class Encoding(Struct, frozen=True):
    codec: str = "utf-8"
    mark: bytes = b""

    def decode(self, raw: bytes, errors: str = "strict") -> str:
        return raw.removeprefix(self.mark).decode(self.codec, errors)

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def recognise(raw: bytes) -> Encoding | None:
    """An encoding that reads `raw` plausibly and writes the same bytes back, if there is one."""
    for mark, codec in BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return Encoding(codec, mark) if _read(raw[len(mark) :], codec) is not None else None
    if b"\0" in raw:
        codec = "utf-16-le" if raw[1::2].count(0) > raw[::2].count(0) else "utf-16-be"
        text = _read(raw, codec)
        if text and _is_wide(text, raw):
            return Encoding(codec)
    if _read(raw, "utf-8") is not None:
        return Encoding()
    for codec, is_plausible in (
        ("gbk", _is_everyday_chinese),
        ("cp932", _has_kana),
        ("cp1252", _is_western),
    ):
        text = _read(raw, codec)
        if text and is_plausible(text) and not _is_mostly_utf8(raw):
            return Encoding(codec)
    return None


def _read(raw: bytes, codec: str) -> str | None:
    try:
        text = raw.decode(codec)
        return text if text.encode(codec) == raw else None
    except UnicodeError:
        return None


def _is_wide(text: str, raw: bytes) -> bool:
    """UTF-8 with a stray NUL also decodes as UTF-16, but its line breaks vanish."""
    keeps_its_lines = text.count("\n") * 2 > raw.count(b"\n")
    return "\0" not in text and raw.count(0) > 1 and (keeps_its_lines or text.isascii())


def _is_mostly_utf8(raw: bytes) -> bool:
    """Damaged UTF-8 often decodes in an old encoding, as nonsense."""
    beyond_ascii = re.sub(r"[\0-\x7f]", "", raw.decode("utf-8", "replace"))
    return beyond_ascii.count("\ufffd") * 3 < len(beyond_ascii)


def _is_everyday_chinese(text: str) -> bool:
    beyond_ascii = re.sub(r"[\0-\x7f]", "", text)
    return len(beyond_ascii.encode("gb2312", "ignore")) / 2 >= COMMON_SHARE * len(beyond_ascii)


def _has_kana(text: str) -> bool:
    return re.search("[ぁ-ヶ]{2}", text) is not None


def _is_western(text: str) -> bool:
    """Accents come one or two at a time; longer runs mean another alphabet."""
    return re.search(r"\0|[^\0-\x7f]{4}", text) is None
