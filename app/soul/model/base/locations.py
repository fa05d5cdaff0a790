"""Where Soul keeps its own files, and where its programs are."""

import os
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

import soul_resources
from soul.model.base.own_folders import OwnFolder, own_folders


class Locations(Struct, frozen=True, dict=True):
    home: Path
    environment: Mapping[str, str]
    config: Path
    data: Path
    recalled: frozenset[str] = frozenset()  # the variables that this process was not started with

    @classmethod
    def detect(cls) -> "Locations":
        config, data = own_folders()
        return cls(Path.home(), dict(os.environ), Path(config), Path(data))

    def folder(self, variable: str, default: str) -> Path:
        """The folder that an environment variable names, or `default` under the home folder."""
        return self.expand(self.environment.get(variable, "").strip() or default)

    def expand(self, path: str) -> Path:
        """A path as people write it in settings: `~` and relative paths start at home."""
        if path == "~" or path.startswith(("~/", "~\\")):
            path = path[2:]
        return self.home / path

    def shorten(self, path: Path) -> str:
        """Write a path for display, with `~` for the home folder."""
        return str("~" / path.relative_to(self.home) if path.is_relative_to(self.home) else path)

    @property
    def xdg_config(self) -> Path:
        return self.folder("XDG_CONFIG_HOME", ".config")

    @cached_property
    def default_memory_folder(self) -> Path:
        return Path(self.memory_places.path)

    @property
    def memory_places(self) -> OwnFolder:
        # Shared with the do-what app, so it is the same on every system.
        usual, named = (
            at / "do-what" / "shared" for at in (self.home / ".config", self.xdg_config)
        )
        return OwnFolder("memory", str(self.home), str(usual), str(named), ".md")


def soul_command(name: str = "soul") -> list[str]:
    """The words that start this Soul. `soul-app` opens no console on Windows."""
    program = Path(sys.executable).with_name(f"{name}.exe" if os.name == "nt" else name)
    if program.is_file():
        return [str(program)]
    # -P keeps a `soul` folder in the agent's working directory from being run instead.
    return [sys.executable, "-P", "-m", "soul"]


def resource(name: str) -> Path:
    return Path(soul_resources.__file__).parent / name
