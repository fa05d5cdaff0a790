"""Where Soul keeps its own files."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

APP_NAME = "soul-memory"
PRIVATE = 0o700


@dataclass(frozen=True)
class Locations:
    home: Path
    environment: Mapping[str, str]
    config: Path
    data: Path

    @classmethod
    def detect(cls) -> "Locations":
        return cls(Path.home(), dict(os.environ), *_own_folders())

    def folder(self, variable: str, default: str) -> Path:
        """The folder that an environment variable names, or `default` under the home folder."""
        return self.expand(self.environment.get(variable) or default)

    def expand(self, path: str) -> Path:
        """A path as people write it in settings: `~` and relative paths start at home."""
        if path == "~" or path.startswith(("~/", "~\\")):
            path = path[2:]
        return self.home / path

    def shorten(self, path: Path) -> str:
        """A path for display, with `~` for the home folder."""
        return str("~" / path.relative_to(self.home) if path.is_relative_to(self.home) else path)

    @property
    def xdg_config(self) -> Path:
        return self.folder("XDG_CONFIG_HOME", ".config")

    @property
    def default_memory_folder(self) -> Path:
        """Shared with the do-what app, so it is the same on every system."""
        return self.xdg_config / "do-what" / "shared"


def _own_folders() -> tuple[Path, Path]:
    """Config and data. Plain cases skip platformdirs, which is a tenth of a hook's time."""
    usual = {"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share"}
    config, data = (Path(os.environ.get(name) or Path.home() / at) for name, at in usual.items())
    if sys.platform == "linux" and config.is_absolute() and data.is_absolute():
        return config / APP_NAME, data / APP_NAME
    import platformdirs

    folders = platformdirs.PlatformDirs(APP_NAME, appauthor=False)
    return folders.user_config_path, folders.user_data_path


def make_private_folder(folder: Path) -> Path:
    """Create one of Soul's own folders; every missing parent is private too."""
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(PRIVATE, exist_ok=True)
    return folder
