"""Runs the tests and tries the installer on Windows under Wine. `dev.py wine` starts this."""

import shutil
import sys

from under_wine import installer, prefix

TOOLS = ("wine", "micromamba", prefix.COMPILER, "makensis", "Xvfb", "openbox", "xdotool")
TESTS = ("tests/model", "tests/cli", "tests/hook", "tests/mcp", "tests/gui")


def main(*arguments: str) -> None:
    """With no arguments it does both. `installer` does only that, and any others go to pytest."""
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"This needs {', '.join(missing)}. See docs/install.md.")
    prefix.set_up()
    prefix.install_soul()
    if arguments != ("installer",):
        paths = ("-o", f"testpaths={' '.join(TESTS)}", "-o", "cache_dir=C:/Cache/pytest")
        prefix.wine(prefix.PYTHON, "-m", "pytest", *paths, *arguments)
    if arguments in ((), ("installer",)):
        installer.build_and_try()


if __name__ == "__main__":
    main(*sys.argv[1:])
