"""Short ids that people can read and that are safe as file names, such as `shop-ad4ae9dc`."""

import re
from binascii import crc32
from pathlib import Path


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
