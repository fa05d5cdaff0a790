"""Starts the window. Qt is imported only once its system libraries are known to be there."""

# ruff: noqa: PLC0415

import builtins
import ctypes
import gc
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from soul import __version__
from soul.gui.system_libraries import missing_packages
from soul.model.base.messages import SoulError
from soul.model.base.own_folders import APP_NAME
from soul.model.core import Soul

# Python lets a busy thread run for 5 ms at a time, which a key press would feel several times.
THREAD_SWITCH_SECONDS = 0.0005


def variables_for_fcitx(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables to set before Qt starts, so that Fcitx 5 can type into Soul.

    Qt's wheel has no plugin for it, but Fcitx also answers as IBus.
    """
    asked = environment.get("QT_IM_MODULES") or environment.get("QT_IM_MODULE")
    if "fcitx" not in (asked or environment.get("XMODIFIERS", "")):
        return {}
    # Qt takes the first that it has. Without the portal, it insists that IBus be installed.
    return {"QT_IM_MODULES": f"{asked or 'wayland'};ibus", "IBUS_USE_PORTAL": "1"}


def open_window(folders: Sequence[Path], *, tray: bool, quick: bool) -> int:
    try:
        _require_desktop()
        with Soul.as_started() as soul:
            return _run(soul, tuple(folder.absolute() for folder in folders), tray, quick)
    except (SoulError, OSError) as error:
        print(f"soul: {error}", file=sys.stderr)
        return 1


def _require_desktop() -> None:
    """Name a missing display or library, where Qt would abort without a word."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise SoulError("There is no display to open a window on. `soul --help` lists commands.")
    x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if missing := missing_packages(ctypes.CDLL, x11=x11):
        raise SoulError(
            "Qt needs system libraries that are missing. On Debian or Ubuntu: "
            "sudo apt-get install {packages}",
            packages=" ".join(missing),
        )


def _prepare_keyboard() -> None:
    if sys.platform == "win32":  # or AltGr+3, the # of French keyboards, would count as Ctrl+Alt+3
        os.environ.setdefault("QT_QPA_PLATFORM", "windows:altgr")
    os.environ.update(variables_for_fcitx(os.environ))


def load_qt() -> None:
    """Import Qt without PySide's import hook, which keeps the source of each later module.

    The hook is there for `from __feature__ import`, which Soul does not use.
    """
    plain = builtins.__import__
    import PySide6.QtWidgets  # noqa: F401

    builtins.__import__ = plain


def _run(soul: Soul, folders: tuple[Path, ...], tray: bool, quick: bool) -> int:
    load_qt()
    from PySide6.QtWidgets import QApplication

    from soul.gui.shell.instance import ACTIVATION_TOKEN, Instance, Request

    _prepare_keyboard()
    QApplication.setDesktopFileName(APP_NAME)
    application = QApplication([APP_NAME, "-style", "fusion"])
    application.setApplicationName("Soul")
    application.setQuitOnLastWindowClosed(False)
    request = Request(folders, tray, quick, os.environ.get(ACTIVATION_TOKEN, ""))
    instance = Instance(soul.storage.locations.data, soul.storage.notices, __version__)
    if not instance.claim_or_forward(request):
        return 0

    from soul.gui.shell.desktop import Desktop, report_error

    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    desktop = Desktop(application, soul)
    sys.excepthook = partial(report_error, desktop.app)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.exit())
    application.commitDataRequest.connect(desktop.app.documents.save_all)
    application.commitDataRequest.connect(desktop.app.writes.wait)
    desktop.started.connect(gc.freeze)
    desktop.started.connect(gc.enable)  # which `main` has put off
    desktop.finished.connect(application.exit)
    instance.requested.connect(desktop.handle)
    instance.superseded.connect(desktop.quit)
    desktop.handle(request)
    status = application.exec()
    desktop.shut_down()
    instance.release()
    return status
