"""Where Soul's settings and data are. The quick way through the tool hook loads this.

A window that is started from a menu lacks the shell's XDG variables. So each folder stays where it
was first used, and one that is not in its usual place is noted where every process looks.
"""

# ruff: noqa: PTH103, PTH111, PTH118, PTH120, PTH123, PTH208 - pathlib is too costly there

import os
import sys

APP_NAME = "soul-memory"
POINTER_ENDING = ".folder"


class OwnFolder:
    """A folder with a `usual` place, and perhaps another that a variable has `named`."""

    def __init__(self, kind: str, home: str, usual: str, named: str = "", sign: str = "") -> None:
        # `sign` is the ending of a file that shows a place to be in use.
        self.usual = usual
        self.named = "" if named == usual else named
        self._sign = sign
        self._pointer = os.path.join(home, ".config", APP_NAME, kind + POINTER_ENDING)

    @property
    def path(self) -> str:
        if self.named and self._is_used(self.named):
            return self.named
        if noted := self._noted():
            return noted
        return self.named if self.named and not self._is_used(self.usual) else self.usual

    @property
    def is_split(self) -> bool:
        """Whether a process without the variable uses another folder, as both hold something."""
        return self.path != (self._noted() or self.usual)

    def note(self) -> None:
        """Have processes without the variable find this folder, unless they have one in use."""
        if self.named and self.is_split and not (self._noted() or self._is_used(self.usual)):
            for folder in (os.path.dirname(self._pointer), self.named):
                os.makedirs(folder, 0o700, exist_ok=True)
            with open(self._pointer, "wb") as pointer:
                pointer.write(os.fsencode(self.named))

    def _noted(self) -> str:
        try:
            with open(self._pointer, "rb") as pointer:
                noted = os.fsdecode(pointer.read())
        except OSError:
            return ""
        return noted if os.path.isdir(noted) else ""

    def _is_used(self, folder: str) -> bool:
        try:
            return any(name.endswith(self._sign) for name in os.listdir(folder))
        except OSError:
            return False


def settings_and_data() -> tuple[OwnFolder, OwnFolder]:
    home = os.path.expanduser("~")
    usual = [f"{home}/.config/{APP_NAME}", f"{home}/.local/share/{APP_NAME}"]
    if sys.platform == "darwin":
        usual = [f"{home}/Library/Application Support/{APP_NAME}"] * 2
    elif sys.platform == "win32":
        import platformdirs  # noqa: PLC0415 - it costs a hook a tenth of its time

        usual = [platformdirs.user_data_dir(APP_NAME, appauthor=False)] * 2
    return (
        OwnFolder("settings", home, usual[0], _named("XDG_CONFIG_HOME"), ".json"),
        OwnFolder("data", home, usual[1], _named("XDG_DATA_HOME"), ".db"),
    )


def own_folders() -> tuple[str, str]:
    """Find Soul's settings folder and its data folder."""
    settings, data = settings_and_data()
    return settings.path, data.path


def _named(variable: str) -> str:
    named = os.environ.get(variable, "")
    return f"{named.rstrip('/')}/{APP_NAME}" if named[:1] == "/" and sys.platform != "win32" else ""
