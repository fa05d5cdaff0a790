"""Which of an agent's files Soul changes to connect it, and the launcher that they start."""

import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from soul.model.agents.formats.command_line import SHELL, WINDOWS, is_soul, without_launcher
from soul.model.agents.instructions import Instructions, is_utf8
from soul.model.agents.wiring.parts import OWN_FILE_MARK, BlockPart, OwnFile, Part
from soul.model.base.locations import Locations, resource
from soul.model.base.messages import Message
from soul.model.storage.files.text_file import TextFile

USUAL_FOLDER = "~/.local/bin"  # of pipx and uv, which an agent's PATH often lacks
# It stands in the settings, since nothing else is sure to travel with them. Agents put their own
# values for `$PATH`, `$PWD` and `${...}` there, and fish reads a backslash, so it has none of them.
SCRIPT = "; ".join(
    (
        'run() { [ -x "$1" ] || return; [ "$2" = mcp ] && exec "$@"; "$@" 2>/dev/null && exit; }',
        'run "$0" "$@"',
        '[ "$1" = -P ] && shift 3',
        # The project is the outermost repository below the home folder, or else this folder.
        'below() { [ -d "$at" ] && ! [ "$at" -ef / ] && ! [ "$at" -ef ~ ]; }',
        "top=. at=.",
        'while below; do [ -e "$at/.git" ] && top=$at; at=$at/..; done',
        # Any other Soul will do, unless the project has brought it.
        "IFS=:; set -f",
        f"for bin in $(command -p printenv PATH 2>/dev/null) {USUAL_FOLDER}",
        "do case $bin in /*) at=$bin",
        'while below && ! [ "$at" -ef "$top" ]; do at=$at/..; done',
        'below || run "$bin/soul" "$@"; esac; done',
        "exit 0",
    )
)
HOOK_TIMEOUT_SECONDS = 10
# They move Soul's files, and some agents keep them from an MCP server unless asked.
SOUL_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME")


def with_launcher(program: Sequence[str]) -> list[str]:
    # Windows has no shell that every agent can be relied on to find.
    return [*program] if WINDOWS else [*SHELL, SCRIPT, *program]


def can_run(program: Sequence[str], locations: Locations) -> bool:
    first = without_launcher(program)[0]
    if os.path.isfile(first) and os.access(first, os.X_OK):
        return True
    folders = locations.environment.get("PATH", "").split(os.pathsep)
    searched = [*filter(os.path.isabs, folders), str(locations.expand(USUAL_FOLDER))]
    return first != program[0] and bool(shutil.which("soul", path=os.pathsep.join(searched)))


class Obstacle(NamedTuple):
    """Something that only the person can clear away, in the agent itself."""

    state: Literal["needs_trust", "switched_off"]
    advice: Message


class HookNeeds(NamedTuple):
    """What guards and scoped rules need, beyond the hooks that are always there."""

    shell: bool = False  # to see shell calls
    results: bool = False  # to know when one has ended
    telling: bool = False  # to put text beside a call's result


class Wiring(ABC):
    def __init__(self, instructions: Instructions, needs: Callable[[], HookNeeds]) -> None:
        self.needs = needs
        self.instructions = instructions
        self.spec = instructions.spec
        self.agent = instructions.spec.id
        self.locations = instructions.locations
        self.folder = instructions.folder

    @property
    def hooked_tools(self) -> tuple[str, ...]:
        return (*self.spec.file_tools, *self.hooked_shells)

    @property
    def hooked_shells(self) -> tuple[str, ...]:
        return self.spec.shell_tools if self.needs().shell else ()

    @property
    def tools_hooked_after(self) -> tuple[str, ...]:
        needs = self.needs()
        if needs.telling and self.spec.tells_after:
            return self.hooked_tools
        return self.spec.shell_tools if needs.results else ()

    def guard_parts(self, program: Sequence[str]) -> list[Part]:
        """The settings that follow the `HookNeeds`, and so change unasked."""
        return []

    @abstractmethod
    def parts(self, program: Sequence[str]) -> list[Part]:
        """The settings for the Soul that `program` starts."""

    @abstractmethod
    def program(self) -> list[str] | None:
        """The Soul that the agent's hooks start at present."""

    def block_files(self) -> list[Path]:
        """The files that the agent may take About You from, the one in use first."""
        return []

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        """Find what keeps the hooks from running, also in the settings of a `folder`."""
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


class PluginWiring(Wiring):
    SCRIPT: ClassVar[str]  # in the agent's folder

    def script(self, program: Sequence[str]) -> OwnFile:
        """Make the plugin as one file, since agents load every script in a plugins folder."""
        head = (
            f"// {OWN_FILE_MARK}; `soul disconnect {self.agent}` removes it.\n"
            f"const SOUL = {json.dumps(list(program))};\n"
            f"const AGENT = {json.dumps(self.agent)};\n"
            f"const TIMEOUT_MS = {HOOK_TIMEOUT_SECONDS * 1000};\n"
        )
        pieces = [head, plugin_file("call-soul.js"), plugin_file(f"{self.agent}/index.js")]
        return OwnFile(self.folder / self.SCRIPT, "\n".join(pieces))

    def program(self) -> list[str] | None:
        script = self.instructions.settings_text(self.folder / self.SCRIPT)
        found = re.search(r"^const SOUL = (\[.*\]);$", script, re.MULTILINE)
        try:
            words = [str(word) for word in json.loads(found[1])] if found else []
        except (ValueError, RecursionError):
            return None
        return words if is_soul(words) else None


def plugin_file(name: str) -> str:
    return resource(f"plugins/{name}").read_text(encoding="utf-8")
