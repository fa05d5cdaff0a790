"""Connecting Claude Code."""

from codecs import BOM_UTF16_LE
from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.claude import HOME_VARIABLE, SPEC, logs
from soul.model.agents.claude.hooks import ClaudeHooks
from soul.model.agents.claude.instructions import ClaudeInstructions
from soul.model.agents.formats.command_line import join_command
from soul.model.agents.formats.jsonc import STRICT, dig
from soul.model.agents.wiring.base import (
    HOOK_TIMEOUT_SECONDS,
    Obstacle,
    Wiring,
    switched_off,
)
from soul.model.agents.wiring.json_settings import Hook, Names, Server, hooked_program
from soul.model.agents.wiring.parts import JsonPart, Part
from soul.model.storage.files.text_file import TextFile


class ClaudeWiring(Wiring):
    def parts(self, program: Sequence[str]) -> list[Part]:
        def hook(event: str, word: str, matcher: str = "") -> Hook:
            command = join_command([*program, "hook", self.agent, word])
            handler = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS}
            return Hook(("hooks", event), self.agent, handler, matcher)

        server = {"type": "stdio", "command": program[0], "args": [*program[1:], "mcp"]}
        entries = (
            hook("SessionStart", "start"),
            hook("SubagentStart", "start"),
            hook("PreToolUse", "tool", "|".join(self.spec.file_tools)),
            Names(
                ("permissions", "allow"),
                tuple(f"mcp__soul__{tool}" for tool in self.approved_tools),
            ),
        )
        return [
            JsonPart(self._state_file, STRICT, (Server(("mcpServers", "soul"), server),)),
            JsonPart(self._settings_file, STRICT, entries),
        ]

    def program(self) -> list[str] | None:
        settings = self.instructions.settings(self._settings_file, STRICT)
        return hooked_program(dig(settings, "hooks", "SessionStart"), self.agent)

    def can_read(self, file: TextFile) -> bool:
        return super().can_read(file) or (file.raw or b"").startswith(BOM_UTF16_LE)

    def obstacle(self) -> Obstacle | None:
        if self.instructions.settings(self._settings_file, STRICT).get("disableAllHooks") is True:
            return switched_off("disableAllHooks", self._settings_file)
        return None

    @property
    def _settings_file(self) -> Path:
        return self.folder / "settings.json"

    @property
    def _state_file(self) -> Path:
        return self.locations.folder(HOME_VARIABLE, "~") / ".claude.json"


CLAUDE = Agent(SPEC, logs, ClaudeInstructions, ClaudeHooks, ClaudeWiring)
