"""Recognises what sync tools and git leave behind when two machines have changed one file."""

import glob
import re
from pathlib import Path

from soul.model.base.fences import without_code_blocks
from soul.model.base.messages import SoulError

# What a sync tool adds to a name, before or after its ending. No person names a file like this.
MARKS = (
    r" \(.*(?:conflict(?:ed|ing) copy|case conflict).*\)",  # Dropbox, Nextcloud and Maestral
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?",  # Syncthing
    r"_.+_\w{3}-\d\d-\d{6}-\d{4}_conflict",  # Synology
    r" \(conflicted(?: \d+)?\)",  # pCloud
    r"\.conflict\d+|\.\.path[12]",  # rclone
    r"_conflict-\d{8}-\d{6}",  # older Nextcloud
)
MERGE_MARKER = r"(?m)^(?:<{7}|>{7})(?: .*)?$"
ANY_MERGE_MARKER = r"(?m)^(?:(?:<{7}|>{7}|\|{7})(?: .*)?|={7})$\n?"


def namesakes(original: Path) -> dict[Path, str]:
    """The files beside it whose names are its own with something added, and what was added."""
    found = {}
    for path in sorted(original.parent.glob(f"{glob.escape(original.stem)}?*")):
        rest = path.name[len(original.stem) :]
        if rest.endswith(original.suffix):
            found[path] = rest.removesuffix(original.suffix)
        elif rest.startswith(original.suffix):
            found[path] = rest.removeprefix(original.suffix)
    return {path: added for path, added in found.items() if added}


def is_marked(added: str, marks: tuple[str, ...] = MARKS) -> bool:
    return bool(re.fullmatch(f"(?i)(?:{'|'.join(marks)})+", added))


def require_not_renamed(missing: Path) -> None:
    """rclone renames both sides of a conflict. The file is then gone, but nobody deleted it."""
    if any(map(is_marked, namesakes(missing).values())):
        raise SoulError("A sync tool has replaced {path} with conflict copies.", path=missing)


def has_merge_markers(text: str) -> bool:
    """Those in a code block are an example."""
    is_likely = "<<<<<<<" in text or ">>>>>>>" in text
    return is_likely and bool(re.search(MERGE_MARKER, without_code_blocks(text)))


def without_merge_markers(text: str) -> str:
    """Both sides stay."""
    return re.sub(ANY_MERGE_MARKER, "", text)
