"""The script behind each of the bundle's programs."""

import os
import sys
from pathlib import Path

from soul.__main__ import main, session_state


def restore_environment() -> None:
    """A browser, an agent or another Soul that is started from here must not inherit the bundle."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    restore_environment()
    sys.exit(session_state() if Path(sys.argv[0]).stem == "session-state" else main())
