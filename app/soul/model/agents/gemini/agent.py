"""Connecting Gemini CLI. A compaction drops what hooks gave it, so About You goes in GEMINI.md."""

from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.formats.command_line import WINDOWS, join_command
from soul.model.agents.formats.jsonc import COMMENTED, dig, listed
from soul.model.agents.gemini import OWN_FILE, SPEC, logs
from soul.model.agents.gemini.instructions import GeminiInstructions
from soul.model.agents.spec import HARMLESS_TOOLS, SHARED_FILE
from soul.model.agents.wiring import base
from soul.model.agents.wiring.base import Obstacle, Wiring
from soul.model.agents.wiring.json_settings import (
    Hook,
    JsonSetting,
    Names,
    ServerEntry,
    hooked_program,
    only_if,
)
from soul.model.agents.wiring.parts import OWN_FILE_MARK, JsonPart, OwnFile, Part
from soul.model.base.messages import Message

RULE = '\n[[rule]]\nmcpName = "soul"\ntoolName = "{tool}"\ndecision = "allow"\npriority = 1\n'


class GeminiWiring(Wiring):
    instructions: GeminiInstructions

    def parts(self, program: Sequence[str]) -> list[Part]:
        entries = (
            Names(("context", "fileName"), (SHARED_FILE,), default=(OWN_FILE,)),
            Hook(("hooks", "BeforeAgent"), self.agent, self._handler(program, "start")),
            *self._tool_hooks(program),
            ServerEntry(
                ("mcpServers", "soul"), {"command": program[0], "args": [*program[1:], "mcp"]}
            ),
        )
        policy = f"# {OWN_FILE_MARK}: these tools only read or propose.\n"
        policy += "".join(RULE.format(tool=tool) for tool in HARMLESS_TOOLS)
        return [
            OwnFile(self.folder / "policies" / "soul.toml", policy),
            JsonPart(self._settings_file, COMMENTED, entries),
        ]

    def guard_parts(self, program: Sequence[str]) -> list[Part]:
        return [JsonPart(self._settings_file, COMMENTED, self._tool_hooks(program))]

    def program(self) -> list[str] | None:
        settings = self.instructions.settings(self._settings_file, COMMENTED)
        return hooked_program(dig(settings, "hooks", "BeforeAgent"), self.agent)

    def block_files(self) -> list[Path]:
        return self.instructions.global_paths

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        if self.instructions.distrusts(folder):
            advice = Message(
                "Gemini CLI runs no hooks or tools in a folder that it does not trust. "
                "Use its /permissions command to trust this one."
            )
            return Obstacle("switched_off", advice)
        deciding, is_on = self.instructions.setting(folder, "hooksConfig", "enabled")
        if deciding and is_on is False:
            return base.switched_off("hooksConfig.enabled", deciding)
        for path, settings in self.instructions.settings_for(folder).items():
            if "soul" in listed(dig(settings, "hooksConfig", "disabled")):
                return base.switched_off("hooksConfig.disabled", path)
        return None

    def _tool_hooks(self, program: Sequence[str]) -> tuple[JsonSetting, ...]:
        def hook(event: str, word: str, tools: Sequence[str]) -> Hook:
            handler, matcher = self._handler(program, word), f"^({'|'.join(tools)})$"
            return Hook(("hooks", event), self.agent, handler, matcher, self.hooked_shells)

        later = self.tools_hooked_after
        after = only_if(later, hook("AfterTool", "after", later))
        return hook("BeforeTool", "tool", self.hooked_tools), after

    def _handler(self, program: Sequence[str], word: str) -> dict[str, object]:
        command = join_command([*program, "hook", self.agent, word], powershell=True)
        # A shell's "not found" status would make Gemini CLI refuse every prompt.
        command += "" if WINDOWS else " || true"
        timeout = base.HOOK_TIMEOUT_SECONDS * 1000
        return {"type": "command", "name": "soul", "command": command, "timeout": timeout}

    @property
    def _settings_file(self) -> Path:
        return self.folder / "settings.json"


AGENT = Agent(SPEC, logs, GeminiInstructions, GeminiWiring, logs.LOAD_RECORD)
