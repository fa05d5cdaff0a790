"""Ends the programs of an installed Soul on Windows, so that the installer can replace them."""

import ctypes
import os
import sys
from collections.abc import Iterator
from ctypes import wintypes
from pathlib import Path

assert sys.platform == "win32"

kernel32, user32 = ctypes.WinDLL("kernel32"), ctypes.WinDLL("user32")
kernel32.OpenProcess.restype = wintypes.HANDLE
TERMINATE_QUERY_AND_WAIT = 0x0001 | 0x1000 | 0x100000
QUERY_END_SESSION, CLOSE_APP = 0x0011, 1
PATIENCE_MILLISECONDS = 15_000
PROGRAMS = ("soul.exe", "soul-app.exe", "session-state.exe")


def end_the_others() -> None:
    """A window is first told that the session is ending, at which it saves all typing."""
    for process, handle in _started_from(Path(sys.executable).parent):
        for window in _windows_of(process)[:1]:
            user32.SendMessageTimeoutW(
                window, QUERY_END_SESSION, 0, CLOSE_APP, 0, PATIENCE_MILLISECONDS, None
            )
        kernel32.TerminateProcess(handle, 0)
        kernel32.WaitForSingleObject(handle, PATIENCE_MILLISECONDS)


def _started_from(folder: Path) -> Iterator[tuple[int, wintypes.HANDLE]]:
    ids, size = (wintypes.DWORD * 16_384)(), wintypes.DWORD()
    kernel32.K32EnumProcesses(ids, ctypes.sizeof(ids), ctypes.byref(size))
    for process in set(ids[: size.value // ctypes.sizeof(wintypes.DWORD)]) - {os.getpid()}:
        handle = wintypes.HANDLE(kernel32.OpenProcess(TERMINATE_QUERY_AND_WAIT, False, process))
        name, length = ctypes.create_unicode_buffer(4096), wintypes.DWORD(4096)
        if handle and kernel32.QueryFullProcessImageNameW(handle, 0, name, ctypes.byref(length)):
            if Path(name.value) in [folder / program for program in PROGRAMS]:
                yield process, handle
            kernel32.CloseHandle(handle)


def _windows_of(process: int) -> list[wintypes.HWND]:
    """List a process's windows that Qt has made, even hidden ones."""
    found = []

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def take(address: int, _: int) -> bool:
        window, owner, kind = (
            wintypes.HWND(address),
            wintypes.DWORD(),
            ctypes.create_unicode_buffer(256),
        )
        user32.GetWindowThreadProcessId(window, ctypes.byref(owner))
        user32.GetClassNameW(window, kind, len(kind))
        if owner.value == process and "QWindow" in kind.value:
            found.append(window)
        return True

    user32.EnumWindows(take, 0)
    return found
