"""Measuring, shortening and comparing text, and short ids made from it."""

import re
from binascii import crc32
from functools import lru_cache
from pathlib import Path

CHARACTERS_PER_TOKEN = 4
_EMPHASIS = r"(?a)(?<![\w*/])(\*{1,3}|_{1,3})(?=[^\s*_./])(.{1,400}?)\1(?!\w)"
ID_LENGTH = 10


def tag(name: str, identity: str) -> str:
    """A readable form of `name`, and a checksum of `identity`."""
    readable = re.sub(r"[^\w.-]+", "-", name.lower()).strip(".-")[:40] or "project"
    return f"{readable}-{crc32(identity.encode(errors='replace')):08x}"


def name_in(tagged: str) -> str:
    return tagged.rpartition("-")[0]


def first_id(folder: Path | str) -> str:
    """The id of the first repository that Soul sees in a folder.

    Formats 1 and 2 stored paths, which their migrations turn into this. So it never changes.
    """
    return tag(Path(folder).name, str(folder))


def estimate_tokens(text: str) -> int:
    """Guess the tokens: one for four ASCII characters, or one Chinese or Japanese one."""
    narrow = len(text.encode("ascii", "ignore"))
    return -(-narrow // CHARACTERS_PER_TOKEN) + len(text) - narrow


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


@lru_cache(maxsize=8192)  # a file's lines are compared again after each edit
def wording(line: str) -> str:
    """Reduce a line to what it says. Two lines with the same wording are the same line.

    Markdown's marks, commas, full stops and capitals go. `-D`, `*.ts` and `camelCase` stay.
    """
    line = re.sub(r"`|\\(?=\W)", "", line)
    for _ in range(2):  # bold within italics
        line = re.sub(_EMPHASIS, r"\2", line)
    words = re.sub(r"[,;.!]+(?!\S)|[，、；。！]", " ", line).split()
    plain = " ".join(w.lower() if w[0].isupper() and _is_word(w) else w for w in words)
    return re.sub(r" (?=[^\0-\x7f])|(?<=[^\0-\x7f]) ", "", plain) if not plain.isascii() else plain


def _is_word(token: str) -> bool:
    """Whether it is a capitalised word, and no name such as `README.md` or `CamelCase`."""
    letters = re.sub("['’:-]", "", token)
    return letters.isalpha() and (letters.istitle() or letters.isupper())


def one_line(text: str) -> str:
    return " ".join(text.split())


def short_id(identity: str) -> str:
    """Make an id from the content, the same on every machine and after every rescan."""
    from hashlib import sha256  # noqa: PLC0415 - hooks make none

    return sha256(identity.encode(errors="replace")).hexdigest()[:ID_LENGTH]
