"""Builds the self-contained app for this platform into dist/. Run it with `dev.py bundle`."""

import shutil
import subprocess
import sys

from bundling import installers, linux, trial
from bundling.layout import BUILD, DIST, FROZEN, PACKAGING, program_folder, size_of


def freeze() -> None:
    shutil.rmtree(FROZEN, ignore_errors=True)
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={FROZEN}", f"--workpath={BUILD}"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, PACKAGING / "soul.spec"], check=True
    )
    trial.start_everything(program_folder())


def main() -> None:
    if sys.platform == "linux":
        linux.require_tools()
    freeze()
    DIST.mkdir(exist_ok=True)
    if sys.platform == "darwin":
        packages = [installers.disk_image()]
    elif sys.platform == "win32":
        packages = [installers.windows_installer()]
    else:
        packages = [linux.portable_archive(), linux.debian_package()]
    size = size_of(FROZEN / "soul")
    print(f"Unpacked: {size / 1e6:.1f} MB ({size / 2**20:.1f} MiB)")
    for package in packages:
        print(f"{package}: {package.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    freeze() if sys.argv[1:] == ["--unpacked"] else main()
