"""The many ways in which Windows, WSL, Git Bash and Cygwin write one folder."""

import os
import posixpath
import re
from pathlib import Path

from soul.model.base.paths import is_folder

ON_A_DRIVE = r"(?i)(?:(?://[?.]/|/)?([a-z]):|(?:/mnt|/cygdrive)?/([a-z]))(/.*)?"
IN_WSL = r"(?i)//(?:\?/UNC/)?wsl(?:\$|\.localhost)/[^/]+(/.*)"


def native(folder: Path) -> Path:
    """As this system writes it, if it can reach the folder at all."""
    written = _with_slashes(folder)
    if os.name != "nt" and re.fullmatch(IN_WSL, str(folder).replace("\\", "/")):
        folder = Path(written)
    if (drive := re.fullmatch(ON_A_DRIVE, written)) and not is_folder(folder):
        letter = (drive[1] or drive[2]).lower()
        top = f"{letter}:" if os.name == "nt" else f"/mnt/{letter}"
        if is_folder(reachable := Path(top + (drive[3] or "/"))):
            return reachable
    return folder


def windows_form(folder: Path) -> str | None:
    """The same for all spellings of a folder on a Windows drive. None for other folders."""
    drive = re.fullmatch(ON_A_DRIVE, _with_slashes(folder))
    return f"{drive[1] or drive[2]}:{drive[3] or ''}".casefold() if drive else None


def _with_slashes(folder: Path) -> str:
    written = str(folder).replace("\\", "/")
    in_wsl = re.fullmatch(IN_WSL, written)
    return posixpath.normpath(in_wsl[1] if in_wsl else written.replace("//./", "//?/"))
