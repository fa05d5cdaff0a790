"""The macOS disk image and the Windows installer, signed if the environment has the means."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from bundling.layout import BUILD, DIST, FROZEN, ICON_SOURCE, NAME, PACKAGING, ROOT, VERSION


def disk_image() -> Path:
    """PyInstaller has signed the app already, if MACOS_SIGNING_IDENTITY is set."""
    stage = BUILD / "dmg"
    shutil.rmtree(stage, ignore_errors=True)
    shutil.copytree(FROZEN / "Soul.app", stage / "Soul.app", symlinks=True)
    (stage / "Applications").symlink_to("/Applications")
    image = DIST / f"{NAME}-{VERSION}-macos-{platform.machine()}.dmg"
    options = ["-volname", "Soul", "-format", "UDZO", "-ov"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", stage, image], check=True)
    if profile := os.environ.get("MACOS_NOTARY_PROFILE"):
        submit = [
            "xcrun",
            "notarytool",
            "submit",
            str(image),
            "--keychain-profile",
            profile,
            "--wait",
        ]
        subprocess.run(submit, check=True)
        subprocess.run(["xcrun", "stapler", "staple", image], check=True)
    return image


def windows_installer() -> Path:
    installer = DIST / f"{NAME}-{VERSION}-setup.exe"
    _sign_for_windows(*(FROZEN / "soul").glob("*.exe"))
    make_installer(FROZEN / "soul", installer)
    _sign_for_windows(installer)
    return installer


def make_installer(
    programs: Path, installer: Path, target: str = "x86-unicode", compressor: str = "lzma"
) -> None:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    (internal,) = programs.glob("_internal*")
    values = {
        "VERSION": VERSION,
        "SOURCE": programs,
        "INTERNAL": internal.name,
        "ICON": ICON_SOURCE.with_suffix(".ico"),
        "LICENSE": ROOT / "LICENSE",
        "OUTPUT": installer,
        "TARGET": target,
        "COMPRESSOR": compressor,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    script = PACKAGING / "windows" / "soul.nsi"
    subprocess.run([shutil.which("makensis") or usual, "-V2", "-WX", *defines, script], check=True)


def _sign_for_windows(*files: Path) -> None:
    if certificate := os.environ.get("WINDOWS_CERTIFICATE_FILE"):
        kits = Path(os.environ["PROGRAMFILES(X86)"], "Windows Kits", "10", "bin")
        key = ["/f", certificate, "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"]]
        server = os.environ.get("WINDOWS_TIMESTAMP_URL")
        stamp = ["/tr", server, "/td", "sha256"] if server else []
        signtool = max(kits.glob("*/x64/signtool.exe"))
        # Not check=True, whose error would print the password.
        if subprocess.call([signtool, "sign", "/fd", "sha256", *key, *stamp, *files]):
            raise SystemExit("Signing failed.")
