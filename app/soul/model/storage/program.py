"""How to start this copy of Soul again, from a hook or as a child process."""

import os
import sys
from pathlib import Path


def console_command() -> list[str]:
    """The console `soul`, by absolute path."""
    return _beside_interpreter("soul")


def window_command() -> list[str]:
    """The windowed program, which opens no console on Windows."""
    return _beside_interpreter("soul-app")


def _beside_interpreter(name: str) -> list[str]:
    program = Path(sys.executable).with_name(f"{name}.exe" if os.name == "nt" else name)
    if program.is_file():
        return [str(program)]
    # -P keeps a `soul` folder in the agent's working directory from being run instead.
    return [sys.executable, "-P", "-m", "soul"]
