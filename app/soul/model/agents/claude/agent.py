"""Connecting Claude Code."""

from codecs import BOM_UTF16_LE
from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.claude import HOME_VARIABLE, SPEC, logs
from soul.model.agents.claude.instructions import ClaudeInstructions
from soul.model.agents.formats.command_line import WINDOWS, join_command, needs_quotes
from soul.model.agents.formats.jsonc import STRICT, dig
from soul.model.agents.spec import HARMLESS_TOOLS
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
from soul.model.agents.wiring.parts import JsonPart, Part
from soul.model.storage.files.text_file import TextFile


class ClaudeWiring(Wiring):
    instructions: ClaudeInstructions

    def parts(self, program: Sequence[str]) -> list[Part]:
        server = {"type": "stdio", "command": program[0], "args": [*program[1:], "mcp"]}
        entries = (
            Hook(("hooks", "SessionStart"), self.agent, self._handler(program, "start")),
            Hook(("hooks", "SubagentStart"), self.agent, self._handler(program, "start")),
            *self._tool_hooks(program),
            Names(("permissions", "allow"), tuple(f"mcp__soul__{tool}" for tool in HARMLESS_TOOLS)),
        )
        return [
            JsonPart(self._state_file, STRICT, (ServerEntry(("mcpServers", "soul"), server),)),
            JsonPart(self._settings_file, STRICT, entries),
        ]

    def guard_parts(self, program: Sequence[str]) -> list[Part]:
        return [JsonPart(self._settings_file, STRICT, self._tool_hooks(program))]

    def program(self) -> list[str] | None:
        settings = self.instructions.settings(self._settings_file, STRICT)
        return hooked_program(dig(settings, "hooks", "SessionStart"), self.agent)

    def can_read(self, file: TextFile) -> bool:
        return super().can_read(file) or (file.raw or b"").startswith(BOM_UTF16_LE)

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        if variable := self.instructions.bare_mode():
            return base.switched_off_by_variable(variable)
        layers = self.instructions.settings_for(folder)
        for path in self.instructions.managed_files():
            if layers[path].get("allowManagedHooksOnly") is True:
                return base.switched_off("allowManagedHooksOnly", path)
        for path, settings in layers.items():
            if isinstance(is_off := settings.get("disableAllHooks"), bool):
                return base.switched_off("disableAllHooks", path) if is_off else None
        return None

    def _tool_hooks(self, program: Sequence[str]) -> tuple[JsonSetting, ...]:
        def hook(event: str, word: str, tools: Sequence[str]) -> Hook:
            handler = self._handler(program, word)
            return Hook(("hooks", event), self.agent, handler, "|".join(tools), self.hooked_shells)

        later = self.tools_hooked_after
        after = only_if(later, hook("PostToolUse", "after", later))
        return hook("PreToolUse", "tool", self.hooked_tools), after

    def _handler(self, program: Sequence[str], word: str) -> dict[str, object]:
        words = [*program, "hook", self.agent, word]
        start: dict[str, object] = {"command": join_command(words, windows=WINDOWS)}
        # Git Bash and PowerShell quote a program differently, and either may be the shell.
        if WINDOWS and needs_quotes(words[0]):
            start = {"command": words[0], "args": words[1:]}
        return {"type": "command", **start, "timeout": base.HOOK_TIMEOUT_SECONDS}

    @property
    def _settings_file(self) -> Path:
        return self.folder / "settings.json"

    @property
    def _state_file(self) -> Path:
        return self.locations.folder(HOME_VARIABLE, "~") / ".claude.json"


AGENT = Agent(SPEC, logs, ClaudeInstructions, ClaudeWiring, logs.LOAD_RECORD)
