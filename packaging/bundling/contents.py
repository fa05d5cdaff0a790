"""What goes into the bundle, out of everything that PyInstaller finds."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from bundling.layout import BUILD

# PyInstaller's entry for a file: its name in the bundle, its source, and its kind.
Entry = tuple[str, str, str]

EXCLUDED_MODULES = [
    *("readline", "_gdbm", "_dbm"),  # these link to libraries under the GPL or its like
    *("tkinter", "curses", "unittest", "pydoc", "doctest", "pdb", "multiprocessing", "xmlrpc"),
    # Development tools that libraries import if they happen to be installed.
    *("setuptools", "pkg_resources", "pytest", "mypy", "rich", "attr", "attrs"),
    *("zstandard.backend_cffi", "zstandard._cffi", "yaml._yaml", "cffi", "pycparser"),
    "PySide6.QtDBus",
]
# Every agent's hook would wait for these start-up hooks. The first only mends the paths that
# `inspect` reports. The second loads Qt, which finds its plugins without it but on macOS.
SKIPPED_HOOKS = ("pyi_rth_inspect", *(["pyi_rth_pyside6"] if sys.platform != "darwin" else []))

QT_LIBRARIES = "Core|Gui|Widgets|Network|Svg|DBus|XcbQpa|WaylandClient"
QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|cocoa|windows|offscreen)\."
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/|styles/"
    r"|wayland-decoration-client/|wayland-shell-integration/libxdg-shell"
    r"|iconengines/|imageformats/(lib)?q(svg|ico)\."
)
QT_TRANSLATIONS = ("qtbase_zh_CN.qm", "qtbase_ja.qm")
# All other Linux libraries come from the system, where they match its fonts, drivers and
# certificates. These are often not installed, or too old, or named differently.
BUNDLED_SYSTEM_LIBRARIES = re.compile(
    r"lib(python3|sqlite3|bz2|ffi|xcb-(cursor|icccm|image|keysyms|render-util|util))\."
)


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    kept = [entry for entry in binaries if _is_wanted(entry)]
    if sys.platform == "linux":
        kept = [_without_symbols(entry) for entry in kept]
    return kept, [entry for entry in datas if _is_wanted(entry)]


def is_from_system(entry: Entry) -> bool:
    name, source, kind = entry
    is_wheels = Path(source).is_relative_to(str(distribution("shiboken6").locate_file("")))
    return sys.platform == "linux" and kind == "BINARY" and "/" not in name and not is_wheels


def _is_wanted(entry: Entry) -> bool:
    name = Path(entry[0]).as_posix()
    if is_from_system(entry):
        return BUNDLED_SYSTEM_LIBRARIES.match(name) is not None
    if plugin := re.search("^PySide6/(?:Qt/)?plugins/(.+)", name):
        return QT_PLUGINS.match(plugin[1]) is not None
    if name.endswith(".qm") and name.startswith("PySide6/"):
        return name.endswith(QT_TRANSLATIONS)
    if library := re.search(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)(?:\.|$)", name):
        return re.fullmatch(QT_LIBRARIES, library[1]) is not None
    # Qt uses Windows' own ICU, and another that happens to be on PATH would shadow it.
    return not re.search(r"(?:^|/)(?:opengl32sw|icu\w*|mscms)\.dll$", name)


def _without_symbols(entry: Entry) -> Entry:
    """Qt's libraries come stripped, and stripping them again would break them."""
    name, source, kind = entry
    is_qt = name.startswith(("PySide6/", "shiboken6/"))
    if kind == "SYMLINK" or is_qt or (is_from_system(entry) and "libpython" not in name):
        return entry
    copy = BUILD / "stripped" / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, copy)
    subprocess.run(["strip", "--strip-unneeded", copy], check=True)
    return name, str(copy), kind
