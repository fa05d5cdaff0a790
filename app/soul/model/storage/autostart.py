"""Starting in the tray at login, in each system's own way."""

import plistlib
import re
import subprocess
import sys
from pathlib import Path

from soul.model.base.locations import soul_command
from soul.model.base.own_folders import APP_NAME
from soul.model.storage.app_menu import exec_line
from soul.model.storage.storage import Storage

if sys.platform == "win32":
    import winreg

WINDOWS_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
# How the desktop's own settings switch an entry off without deleting it.
SWITCHED_OFF = (
    r"(?im)^(?:Hidden *= *true|X-GNOME-Autostart-enabled *= *false)|<key>Disabled</key>\s*<true/>"
)


def starts_at_login(storage: Storage) -> bool:
    if sys.platform == "win32":
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, WINDOWS_RUN_KEY) as key:
                return bool(winreg.QueryValueEx(key, APP_NAME))
        except OSError:
            return False
    entry = storage.config_files.read(_entry_file(storage))
    return entry.exists and not re.search(SWITCHED_OFF, entry.text)


def set_start_at_login(storage: Storage, wanted: bool) -> None:
    command = [*soul_command("soul-app"), "--tray"]
    if sys.platform == "win32":
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, WINDOWS_RUN_KEY) as key:
            if wanted:
                winreg.SetValueEx(key, APP_NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
            elif starts_at_login(storage):
                winreg.DeleteValue(key, APP_NAME)
        return
    entry = _launch_agent(command) if sys.platform == "darwin" else _desktop_entry(command)
    storage.config_files.make_folder_for(_entry_file(storage))
    storage.config_files.update_bytes(_entry_file(storage), lambda _: entry if wanted else None)


def _entry_file(storage: Storage) -> Path:
    if sys.platform == "darwin":
        return storage.locations.home / "Library" / "LaunchAgents" / f"{APP_NAME}.plist"
    return storage.locations.xdg_config / "autostart" / f"{APP_NAME}.desktop"


def _launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": APP_NAME, "ProgramArguments": command, "RunAtLoad": True})


def _desktop_entry(command: list[str]) -> bytes:
    line = exec_line(command)
    return f"[Desktop Entry]\nType=Application\nName=Soul\nIcon={APP_NAME}\nExec={line}\n".encode()
