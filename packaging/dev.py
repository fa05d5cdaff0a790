#!/usr/bin/env python3
"""Set up a checkout and work in it. An older Python finds a newer one, or says how to.

run [ARGUMENTS]    start Soul
test [ARGUMENTS]   run the tests on all cores; arguments go to pytest
wine [ARGUMENTS]   under Wine: the tests, or with `installer` the bundle and installer
lint               ruff, mypy and the import check
bench [ARGUMENTS]  measure speed against baselines
bundle             build the self-contained app for this platform
setup              only make the virtual environment
"""

from __future__ import annotations  # so that an old Python gets as far as `main`

import ctypes
import hashlib
import os
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
HOMEBREW_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin")
DESKTOP_TEST_TOOLS = {
    "Xvfb": "xvfb",
    "openbox": "openbox",
    "trayer": "trayer",
    "xdotool": "xdotool",
    "git": "git",
}


def call(program: str, *arguments: str | Path) -> None:
    status = subprocess.call([SCRIPTS / program, *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def install(*requirements: str) -> None:
    pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    call("python", *pip, "--constraint", CONSTRAINTS, *requirements)


def set_up_python(*, for_development: bool) -> None:
    """Install into .venv, again only when the requirements have changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes())
    stamp = VENV / ("installed-dev" if for_development else "installed")
    if stamp.exists() and stamp.read_text(encoding="ascii") == wanted.hexdigest():
        return
    print("Installing into .venv ...", flush=True)
    if not any(SCRIPTS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt-get install python3-venv")
    install("--editable", ".[dev]" if for_development else ".")
    stamp.write_text(wanted.hexdigest(), encoding="ascii")


def set_up_system(*, for_tests: bool) -> None:
    """Install the Linux packages that are missing, or say exactly how to."""
    if sys.platform != "linux":
        return
    libraries = runpy.run_path(str(ROOT / "app/soul/gui/system_libraries.py"))
    missing = libraries["missing_packages"](ctypes.CDLL, x11=True)
    if for_tests:
        missing += [name for tool, name in DESKTOP_TEST_TOOLS.items() if not shutil.which(tool)]
        if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", ":lang=zh"]):
            missing += ["fontconfig", "fonts-dejavu-core", "fonts-noto-cjk"]
    if not missing:
        return
    command = ["apt-get", "install", "--yes", "--no-install-recommends", *missing]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run([*command, "-qq"], check=True, env=quiet)
    else:
        print(f"Some system packages are missing. Install them with:\n  sudo {shlex.join(command)}")


def newer_python() -> list[str]:
    """Find a Python that Soul runs on, as the one that comes with macOS is too old."""
    folders = os.pathsep.join([os.environ.get("PATH", ""), *HOMEBREW_FOLDERS])
    for name in (f"python3.{minor}" for minor in range(11, 20)):
        found = shutil.which(name, path=folders)
        if found and not subprocess.call([found, "-c", ""], stderr=subprocess.DEVNULL):
            return [found]  # and so no shim of a version that is not switched on
    if uv := shutil.which("uv", path=folders):
        return [uv, "run", "--no-project", "--python", ">=3.11", "python"]
    sys.exit(
        f"Soul needs Python 3.11 or newer, and this is {sys.version.split()[0]}. Install uv, which "
        "fetches one, or a newer Python (on macOS: brew install uv). Then run this again."
    )


def lint() -> None:
    call("ruff", "check", ".")
    call("ruff", "format", "--check", ".")
    call("mypy")
    call("lint-imports")


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script meets whatever Python is there
        sys.exit(subprocess.call([*newer_python(), __file__, task, *arguments]))
    if task not in ("run", "test", "wine", "lint", "bench", "bundle", "setup"):
        sys.exit(__doc__)
    set_up_python(for_development=task != "run")
    if task not in ("wine", "lint", "setup"):
        set_up_system(for_tests=task != "run")
    if task == "run":
        sys.exit(subprocess.call([SCRIPTS / "soul", *arguments]))
    elif task == "test":
        call("python", "-m", "pytest", "--numprocesses=auto", *arguments)
    elif task == "wine":
        call("python", ROOT / "packaging" / "wine.py", *arguments)
    elif task == "lint":
        lint()
    elif task == "bench":
        call("python", "-m", "tests.benchmarks", *arguments)
    elif task == "bundle":
        install("pyinstaller")
        call("python", ROOT / "packaging" / "bundle.py", *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
