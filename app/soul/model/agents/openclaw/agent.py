"""Connecting OpenClaw. Nothing in its workspace is touched, SOUL.md least of all."""

from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.formats.jsonc import JSON5, dig, listed
from soul.model.agents.openclaw import SPEC, logs
from soul.model.agents.openclaw.instructions import OpenClawInstructions
from soul.model.agents.wiring import base
from soul.model.agents.wiring.base import Obstacle, PluginWiring
from soul.model.agents.wiring.json_settings import JsonSetting, Member, Names, ServerEntry
from soul.model.agents.wiring.parts import JsonPart, OwnFile, Part

PLUGIN_ID = "soul-memory"
MANIFESTS = ("package.json", "openclaw.plugin.json")


class OpenClawWiring(PluginWiring):
    SCRIPT = f"extensions/{PLUGIN_ID}/index.js"
    instructions: OpenClawInstructions

    def parts(self, program: Sequence[str]) -> list[Part]:
        plugin = (self.folder / self.SCRIPT).parent
        environment = self.locations.environment
        passed = {name: environment[name] for name in base.SOUL_VARIABLES if name in environment}
        server = {"command": program[0], "args": [*program[1:], "mcp"]}
        # Only a plugin that is enabled by name may add to a call's result.
        entry = {"enabled": self._setting("entries", PLUGIN_ID, "enabled") is not False}
        entries: list[JsonSetting] = [
            Member(
                ("plugins", "entries", PLUGIN_ID),
                {**entry, "hooks": {"allowConversationAccess": True}},
            ),
            ServerEntry(("mcp", "servers", "soul"), server | ({"env": passed} if passed else {})),
        ]
        if self._setting("allow"):  # starting such a list would switch every other plugin off
            entries.append(Names(("plugins", "allow"), (PLUGIN_ID,)))
        return [
            *(OwnFile(plugin / name, base.plugin_file(f"openclaw/{name}")) for name in MANIFESTS),
            self.script(program),
            JsonPart(self.instructions.settings_file, JSON5, tuple(entries)),
        ]

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        path = self.instructions.settings_file
        for keys in (("enabled",), ("entries", PLUGIN_ID, "enabled")):
            if self._setting(*keys) is False:
                return base.switched_off(".".join(("plugins", *keys)), path)
        if PLUGIN_ID in listed(self._setting("deny")):
            return base.switched_off("plugins.deny", path)
        return None

    def _setting(self, *keys: str) -> object:
        settings = self.instructions.settings(self.instructions.settings_file, JSON5)
        return dig(settings, "plugins", *keys)


AGENT = Agent(SPEC, logs, OpenClawInstructions, OpenClawWiring)
