"""The macOS disk image and the Windows installer."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from bundling.layout import BUILD, DIST, FROZEN, ICONS, NAME, PACKAGING, ROOT, VERSION


def disk_image() -> Path:
    stage = BUILD / "dmg"
    shutil.rmtree(stage, ignore_errors=True)
    shutil.copytree(FROZEN / "Soul.app", stage / "Soul.app", symlinks=True)
    (stage / "Applications").symlink_to("/Applications")
    image = DIST / f"{NAME}-{VERSION}-macos-{platform.machine()}.dmg"
    options = ["-volname", "Soul", "-format", "UDZO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", stage, image], check=True)
    return image


def windows_installer() -> Path:
    installer = DIST / f"{NAME}-{VERSION}-setup.exe"
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    values = {
        "VERSION": VERSION,
        "SOURCE": FROZEN / "soul",
        "ICON": ICONS / "soul.ico",
        "LICENSE": ROOT / "LICENSE",
        "OUTPUT": installer,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    script = PACKAGING / "windows" / "soul.nsi"
    subprocess.run([shutil.which("makensis") or usual, "-V2", "-WX", *defines, script], check=True)
    return installer
