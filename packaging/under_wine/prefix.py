"""Makes a Wine prefix with Windows Python, Qt and Soul in it."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from bundling.layout import BUILD, PACKAGING, ROOT

PYTHON_VERSION = "3.11"  # later ones call functions that Wine 8 lacks
FOLDER = BUILD / "wine"
DRIVE = FOLDER / "prefix" / "drive_c"
# The space puts the quoting of every hook and server command to the test.
BASE, VENV = "C:/Python", "C:/Program Files/Soul"
PYTHON = f"{VENV}/Scripts/python.exe"
COMPILER = "x86_64-w64-mingw32-gcc"
UI_SETTINGS = (
    r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId"
    r"\Windows.UI.ViewManagement.UISettings"
)
TEST_TOOLS = ("hypothesis", "pytest", "pytest-qt", "pytest-xdist", "pyinstaller")
ONLY_ON_WINDOWS = ("colorama", "pefile", "pywin32-ctypes")  # pip here passes over them
ENVIRONMENT = {
    "HOME": str(FOLDER),  # Wine links its user's folders into this one
    "PATH": os.environ["PATH"],
    "LANG": "C.UTF-8",
    "WINEPREFIX": str(DRIVE.parent),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;mscms=n",
    "WINEPATH": f"{BASE};{BASE}/Library/bin;{BASE}/Library/usr/bin".replace("/", "\\"),
    "PYTHONPYCACHEPREFIX": "C:/Cache",
}


def on_drive(path: str) -> Path:
    return DRIVE / path.removeprefix("C:/")


def wine(*command: str | Path, check: bool = True, cwd: Path = ROOT) -> int:
    """Its output goes through a pipe, since Windows Python cannot start on a redirected file."""
    with subprocess.Popen(
        ["wine", *command],
        cwd=cwd,
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        for line in process.stdout or ():
            print(line.decode(errors="replace").rstrip(), flush=True)
    if check and process.returncode:
        sys.exit(process.returncode)
    return process.returncode


def pip(*arguments: str | Path) -> None:
    options = ("--quiet", "--disable-pip-version-check", "-c", PACKAGING / "constraints.txt")
    subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)


def set_up() -> None:
    """Again only when the requirements have changed."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = [*project["dependencies"], *TEST_TOOLS, *ONLY_ON_WINDOWS]
    wanted = "\n".join([*requirements, (PACKAGING / "constraints.txt").read_text(encoding="utf-8")])
    stamp = FOLDER / "installed"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    wine("winecfg", "-v", "win10")
    create = ("micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge")
    packages = (f"python={PYTHON_VERSION}", "icu", "m2-bash")  # Git Bash is a build of the last
    subprocess.run([*create, "--platform", "win-64", "-p", on_drive(BASE), *packages], check=True)
    wine(f"{BASE}/python.exe", "-m", "venv", VENV)
    for_windows = ("--platform", "win_amd64", "--python-version", PYTHON_VERSION)
    site = on_drive(VENV) / "Lib" / "site-packages"
    target = ("--target", site, "--no-compile")
    pip("install", *for_windows, "--only-binary", ":all:", *target, *requirements)
    for linux_only in ("cryptography", "secretstorage", "jeepney"):  # which pip here has added
        shutil.rmtree(site / linux_only, ignore_errors=True)
    _add_what_qt_needs(site)
    stamp.write_text(wanted, encoding="utf-8")


def install_soul() -> None:
    wheels = FOLDER / "wheels"
    shutil.rmtree(wheels, ignore_errors=True)
    pip("wheel", "--no-deps", "--wheel-dir", wheels, ROOT)
    install = ("install", "--quiet", "--no-index", "--no-deps", "--force-reinstall", "--no-compile")
    wine(PYTHON, "-m", "pip", *install, *(f"Z:{wheel}" for wheel in wheels.iterdir()))


def _add_what_qt_needs(site: Path) -> None:
    system, libraries = DRIVE / "windows" / "system32", on_drive(BASE) / "Library" / "bin"
    # Windows has ICU under plain names. Conda's has its version in each, so they are forwarded.
    version = max(libraries.glob("icuuc[0-9]*.dll")).stem.removeprefix("icuuc")
    for name in (f"icuuc{version}.dll", f"icudt{version}.dll"):
        shutil.copy(libraries / name, system)
    used = set(re.findall(rb"\0(ucnv_\w+)(?=\0)", (site / "PySide6/Qt6Core.dll").read_bytes()))
    forwards = (f"{name}=icuuc{version}.{name}_{version}" for name in map(bytes.decode, used))
    (exports := FOLDER / "icuuc.def").write_text("\n".join(["EXPORTS", *forwards, ""]))
    build = (COMPILER, "-shared", "-o")
    subprocess.run([*build, system / "icuuc.dll", "-nostdlib", "-Wl,-e,0", exports], check=True)
    for font in Path("/usr/share/fonts/truetype/dejavu").glob("DejaVuSans*.ttf"):
        shutil.copy(font, DRIVE / "windows" / "Fonts")
    (system / "mscms.dll").unlink()
    subprocess.run(
        [*build, system / "mscms.dll", Path(__file__).with_name("stand_ins.c")], check=True
    )
    wine("reg", "add", UI_SETTINGS, "/v", "DllPath", "/d", r"C:\windows\system32\mscms.dll", "/f")
