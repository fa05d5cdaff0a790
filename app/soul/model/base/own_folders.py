"""Where Soul's settings and data are. The quick way through the tool hook loads this."""

# ruff: noqa: PTH111 - pathlib is too costly there

import os
import sys

APP_NAME = "soul-memory"


def own_folders() -> tuple[str, str]:
    """Find Soul's settings folder and its data folder."""
    if sys.platform != "linux":
        import platformdirs  # noqa: PLC0415 - it costs a hook a tenth of its time

        own = platformdirs.PlatformDirs(APP_NAME, appauthor=False)
        return own.user_config_dir, own.user_data_dir
    return _xdg("XDG_CONFIG_HOME", "~/.config"), _xdg("XDG_DATA_HOME", "~/.local/share")


def _xdg(variable: str, default: str) -> str:
    named = os.environ.get(variable, "")
    return f"{named if named.startswith('/') else os.path.expanduser(default)}/{APP_NAME}"
