"""Connecting OpenCode."""

from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.formats.jsonc import JSONC, dig
from soul.model.agents.opencode import SPEC, data_folder, logs
from soul.model.agents.opencode.hooks import OpenCodeHooks
from soul.model.agents.opencode.instructions import SETTINGS_NAMES, OpenCodeInstructions
from soul.model.agents.wiring.base import Wiring
from soul.model.agents.wiring.json_settings import Server
from soul.model.agents.wiring.parts import JsonPart, OwnFile, Part
from soul.model.agents.wiring.plugins import plugin_digest, plugin_program, plugin_script

# It gives the prefix as a system message of its own, which most models take.
FIRST_PLUGIN = "cc8d38840b7f316378cc18d00df6f2ce21465949225c39b43ad1070721b137ab"


class OpenCodeWiring(Wiring):
    def parts(self, program: Sequence[str]) -> list[Part]:
        server = Server(("mcp", "soul"), {"type": "local", "command": [*program, "mcp"]})
        return [
            JsonPart(self._settings_file(), JSONC, (server,)),
            OwnFile(self._plugin_file, plugin_script(self.agent, program)),
        ]

    def earlier_parts(self, program: list[str]) -> list[Part]:
        parts, script = self.parts(program), self.instructions.settings_text(self._plugin_file)
        if plugin_digest(script) == FIRST_PLUGIN:
            parts[-1] = OwnFile(self._plugin_file, script)
        return parts

    def program(self) -> list[str] | None:
        return plugin_program(self.instructions.settings_text(self._plugin_file))

    def is_installed(self) -> bool:
        return super().is_installed() or data_folder(self.locations).is_dir()

    def _settings_file(self) -> Path:
        """OpenCode merges both names. Soul stays in the one it is in, or joins the one in use."""
        paths = [self.folder / name for name in SETTINGS_NAMES]
        wired = (at for at in paths if dig(self.instructions.settings(at, JSONC), "mcp", "soul"))
        return next(wired, None) or next(filter(Path.exists, paths), paths[-1])

    @property
    def _plugin_file(self) -> Path:
        return self.folder / "plugins" / "soul.js"


OPENCODE = Agent(SPEC, logs, OpenCodeInstructions, OpenCodeHooks, OpenCodeWiring)
