"""The script behind each of the bundle's programs."""

import os
import sys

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
    if sys.platform == "win32" and sys.argv[1:] == ["--make-way"]:  # for the installer
        from making_way import end_the_others

        sys.exit(end_the_others())
    is_session_state = sys.argv[0].removesuffix(".exe").endswith("session-state")
    sys.exit(session_state() if is_session_state else main())
