"""Puts an installed Soul into the applications menu, Launchpad or the Start menu."""

import plistlib
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from soul import __version__
from soul.model.base.locations import Locations, resource, soul_command
from soul.model.base.macos import IS_MAC, USAGE_DESCRIPTIONS
from soul.model.base.messages import SoulError
from soul.model.base.own_folders import APP_NAME

BUNDLE_ID = "app.soul-memory.Soul"
SCRIPT = "Contents/MacOS/open-soul"  # which the packaged app lacks


def menu_entry(locations: Locations) -> Path:
    if IS_MAC:
        return locations.home / "Applications" / "Soul.app"
    if sys.platform == "win32":
        programs = "Microsoft/Windows/Start Menu/Programs"
        return locations.folder("APPDATA", "AppData/Roaming") / programs / "Soul.lnk"
    # Not under a shell's XDG_DATA_HOME, which the desktop may not have.
    return locations.home / ".local/share/applications" / f"{APP_NAME}.desktop"


def set_in_menu(locations: Locations, wanted: bool) -> None:
    entry, command = menu_entry(locations), soul_command("soul-app")
    if entry.is_dir():
        if not (entry / SCRIPT).exists():
            raise SoulError("{path} is the app itself, so Soul leaves it alone.", path=entry)
        shutil.rmtree(entry)
    entry.unlink(missing_ok=True)
    if not wanted:
        return
    entry.parent.mkdir(parents=True, exist_ok=True)
    if IS_MAC:
        _write_app(entry, command)
    elif sys.platform == "win32":
        from soul.model.storage.shortcut import write_shortcut  # noqa: PLC0415 - only on Windows

        write_shortcut(entry, command, resource("icons/soul.ico"))
    else:
        text = resource(f"templates/{APP_NAME}.desktop").read_text(encoding="utf-8")
        text = text.replace("Exec=soul-app", f"Exec={exec_line(command)}")
        icon = str(resource("icons/soul.svg")).replace("\\", "\\\\")
        entry.write_text(text.replace(f"Icon={APP_NAME}", f"Icon={icon}"), encoding="utf-8")


def exec_line(command: Sequence[str]) -> str:
    """Write a command for a desktop entry, which has its own quoting inside its escaping."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    return quoted.replace("\\", "\\\\").replace("%", "%%")


def _write_app(app: Path, command: Sequence[str]) -> None:
    facts = {
        "CFBundleName": "Soul",
        "CFBundleIdentifier": BUNDLE_ID,
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "CFBundleExecutable": Path(SCRIPT).name,
        "CFBundleIconFile": "soul.icns",
        **USAGE_DESCRIPTIONS,
    }
    files = {
        "Contents/Info.plist": plistlib.dumps(facts),
        "Contents/Resources/soul.icns": resource("icons/soul.icns").read_bytes(),
        SCRIPT: f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode(),
    }
    for name, content in files.items():
        (app / name).parent.mkdir(parents=True, exist_ok=True)
        (app / name).write_bytes(content)
    (app / SCRIPT).chmod(0o755)
