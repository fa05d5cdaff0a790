"""Writes a Windows shortcut, which only the shell's own COM object can do."""

import ctypes
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

assert sys.platform == "win32"

SHELL_LINK, I_SHELL_LINK, I_PERSIST_FILE = (
    UUID(f"{start}-0000-0000-c000-000000000046").bytes_le
    for start in ("00021401", "000214f9", "0000010b")
)
IN_PROCESS = 1
# The places of the methods in their interfaces' tables.
QUERY_INTERFACE, RELEASE, SAVE, SET_ARGUMENTS, SET_ICON_LOCATION, SET_PATH = 0, 2, 6, 11, 17, 20


def write_shortcut(file: Path, command: Sequence[str], icon: Path) -> None:
    link, saver = ctypes.c_void_p(), ctypes.c_void_p()
    ctypes.windll.ole32.CoInitialize(None)
    create = ctypes.oledll.ole32.CoCreateInstance
    create(SHELL_LINK, None, IN_PROCESS, I_SHELL_LINK, ctypes.byref(link))
    _call(link, SET_PATH, command[0])
    _call(link, SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
    _call(link, SET_ICON_LOCATION, str(icon), 0)
    _call(link, QUERY_INTERFACE, I_PERSIST_FILE, ctypes.byref(saver))
    _call(saver, SAVE, str(file), 1)
    for interface in (saver, link):
        _call(interface, RELEASE)


def _call(interface: ctypes.c_void_p, place: int, *arguments: object) -> None:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    words = [ctypes.c_void_p] * (1 + len(arguments))  # which take text, bytes and numbers alike
    ctypes.WINFUNCTYPE(ctypes.HRESULT, *words)(table[place])(interface, *arguments)
