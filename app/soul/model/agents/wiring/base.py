"""Which of an agent's files Soul changes to connect it."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Literal, NamedTuple

from soul.model.agents.instructions import Instructions, is_utf8
from soul.model.agents.spec import HARMLESS_TOOLS, REVIEW_TOOLS
from soul.model.agents.wiring.parts import BlockPart, Part
from soul.model.base.messages import Message
from soul.model.storage.files.text_file import TextFile

HOOK_TIMEOUT_SECONDS = 10
# They move Soul's files, and some agents keep them from an MCP server unless asked.
SOUL_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME")


class Obstacle(NamedTuple):
    """Something that only the person can clear away, in the agent itself."""

    state: Literal["needs_trust", "switched_off"]
    advice: Message


class Wiring(ABC):
    is_first_release = False

    def __init__(self, instructions: Instructions) -> None:
        self.instructions = instructions
        self.spec = instructions.spec
        self.agent = instructions.spec.id
        self.locations = instructions.locations
        self.folder = instructions.folder

    @property
    def approved_tools(self) -> tuple[str, ...]:
        return HARMLESS_TOOLS if self.is_first_release else (*HARMLESS_TOOLS, *REVIEW_TOOLS)

    @property
    def hooked_tools(self) -> tuple[str, ...]:
        return (*self.spec.file_tools, *self.hooked_shells)

    @property
    def hooked_shells(self) -> tuple[str, ...]:
        return self.spec.shell_tools if self.instructions.storage.guards.has_command_guard else ()

    def guard_parts(self, program: Sequence[str]) -> list[Part]:
        """Those of `parts` that follow the guards, cut down to what does. They change unasked."""
        return []

    @abstractmethod
    def parts(self, program: Sequence[str]) -> list[Part]:
        """The settings for the Soul that `program` starts."""

    def earlier_parts(self, program: list[str]) -> list[Part]:
        """As the first release wrote them."""
        earlier = copy(self)
        earlier.is_first_release = True
        return earlier.parts(program)

    @abstractmethod
    def program(self) -> list[str] | None:
        """The Soul that the agent's hooks start at present."""

    def block_files(self) -> list[Path]:
        """Where the agent takes About You from a file, the candidates; the one in use first."""
        return []

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        """With a `folder`, the settings of the project there count too."""
        return None

    def can_read(self, file: TextFile) -> bool:
        return is_utf8(file)

    def is_installed(self) -> bool:
        search_path = self.locations.environment.get("PATH", "")
        return self.folder.is_dir() or shutil.which(self.agent, path=search_path) is not None

    def blocks(self, content: str) -> list[Part]:
        files = {os.path.realpath(path): path for path in reversed(self.block_files())}
        in_use = self.block_files()[0]
        return [BlockPart(path, content if path == in_use else None) for path in files.values()]


def switched_off(setting: str, path: Path) -> Obstacle:
    advice = Message(
        "{setting} in {path} keeps Soul's hooks from running.", setting=setting, path=path
    )
    return Obstacle("switched_off", advice)


def switched_off_by_variable(name: str) -> Obstacle:
    advice = Message("The variable {name} keeps Soul's hooks from running.", name=name)
    return Obstacle("switched_off", advice)
