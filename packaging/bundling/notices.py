"""The licence notices of everything in the bundle, gathered from what is really in it."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, packages_distributions, version
from pathlib import Path

from bundling.contents import Entry, is_from_system
from bundling.layout import BUILD, NAME, PACKAGING, ROOT

NOTICES = "NOTICES.txt"
LICENSES = PACKAGING / "licenses"
QT_PACKAGES = ("pyside6_essentials", "pyside6-essentials", "shiboken6")


def collect(binaries: list[Entry], modules: list[Entry]) -> list[Entry]:
    qt_notice = _read(LICENSES / "Qt.txt").format(version=version("shiboken6"))
    sections = {
        "Soul": _read(ROOT / "LICENSE"),
        "Qt, PySide6 and Shiboken": qt_notice,
        "GNU Lesser General Public License 3": _read(LICENSES / "LGPL-3.0.txt"),
        "GNU General Public License 3, to which the above refers": _read(LICENSES / "GPL-3.0.txt"),
        "The Inter font": _read(ROOT / "resources" / "soul_resources" / "fonts" / "OFL.txt"),
        f"Python {platform.python_version()}": _python_license(),
        **{
            f"{found.name} {found.version}": _license(found)
            for found in _packages(binaries + modules)
        },
        **dict(_system_libraries(binaries)),
    }
    path = BUILD / NOTICES
    text = "\n\n".join(f"{title}\n{'=' * 80}\n\n{body}\n" for title, body in sections.items())
    path.write_text(text, encoding="utf-8")
    return [(NOTICES, str(path), "DATA")]


def _packages(entries: list[Entry]) -> list[Distribution]:
    """PyInstaller is among them for its bootloader, which its licence lets any program use."""
    owners = packages_distributions()
    tops = {re.split(r"[./\\]", name)[0] for name, _, _ in entries} | {"PyInstaller"}
    names = {name.lower() for top in tops for name in owners.get(top, ())}
    return [distribution(name) for name in sorted(names - {NAME, *QT_PACKAGES})]


def _license(package: Distribution) -> str:
    files = [
        Path(str(file.locate()))
        for file in package.files or ()
        if file.parts[0].endswith(".dist-info")
        and re.search("licen[cs]e|copying|notice", str(file), re.IGNORECASE)
    ]
    if not files:
        sys.exit(f"{package.name} brings no licence text, so it cannot be bundled.")
    return "\n\n".join(map(_read, files))


def _python_license() -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    names = ("LICENSE.txt", "LICENSE_PYTHON.txt")  # the second is conda's
    for file in (place / name for place in places for name in names):
        if file.exists():
            return _read(file)
    sys.exit("This Python brings no licence text, so it cannot be bundled.")


def _system_libraries(binaries: list[Entry]) -> Iterator[tuple[str, str]]:
    for name, source, _ in filter(is_from_system, binaries):
        if not name.startswith("libpython"):
            owner = subprocess.check_output(
                ["dpkg", "--search", f"*/{Path(source).name}"], text=True
            )
            package = owner.partition(":")[0]
            yield package, _read(Path("/usr/share/doc", package, "copyright"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()
