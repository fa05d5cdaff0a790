"""Connecting OpenCode."""

from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.formats.jsonc import JSONC, dig
from soul.model.agents.opencode import SPEC, data_folder, logs
from soul.model.agents.opencode.instructions import SETTINGS_NAMES, OpenCodeInstructions
from soul.model.agents.wiring.base import Obstacle, PluginWiring, switched_off_by_variable
from soul.model.agents.wiring.json_settings import ServerEntry
from soul.model.agents.wiring.parts import JsonPart, Part


class OpenCodeWiring(PluginWiring):
    SCRIPT = "plugins/soul.js"
    instructions: OpenCodeInstructions

    def parts(self, program: Sequence[str]) -> list[Part]:
        server = ServerEntry(("mcp", "soul"), {"type": "local", "command": [*program, "mcp"]})
        return [JsonPart(self._settings_file(), JSONC, (server,)), self.script(program)]

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        variable = self.instructions.switch("OPENCODE_PURE")
        return switched_off_by_variable(variable) if variable else None

    def is_installed(self) -> bool:
        return super().is_installed() or data_folder(self.locations).is_dir()

    def _settings_file(self) -> Path:
        # OpenCode merges both names. Soul stays in the one it is in, or joins the one in use.
        paths = [self.folder / name for name in SETTINGS_NAMES]
        wired = (at for at in paths if dig(self.instructions.settings(at, JSONC), "mcp", "soul"))
        return next(wired, None) or next(filter(Path.exists, paths), paths[-1])


AGENT = Agent(SPEC, logs, OpenCodeInstructions, OpenCodeWiring)
