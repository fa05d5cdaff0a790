"""Names and places that the steps share."""

import sys
from pathlib import Path

from soul import __version__

NAME = "soul-memory"
VERSION = __version__

PACKAGING = Path(__file__).resolve().parent.parent
ROOT = PACKAGING.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
FROZEN = BUILD / "frozen"
ICONS = BUILD / "icons"
ICON_SOURCE = ROOT / "resources" / "soul_resources" / "icons" / "soul.svg"


def program_folder() -> Path:
    return FROZEN / ("Soul.app/Contents/MacOS" if sys.platform == "darwin" else "soul")


def size_of(folder: Path) -> int:
    """In bytes. A file with several names counts once."""
    files = (path.lstat() for path in folder.rglob("*") if not path.is_dir())
    return sum({status.st_ino: status.st_size for status in files}.values())
