"""Connecting Copilot CLI. A compaction drops what hooks gave it, so About You goes in a file."""

import json
from collections.abc import Sequence
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.copilot import APPROVED_TOOLS, HOOKS_FILE, SPEC, logs
from soul.model.agents.copilot.instructions import CopilotInstructions
from soul.model.agents.formats.command_line import WINDOWS, join_command, program_of_hook
from soul.model.agents.formats.jsonc import JSONC, dig, listed
from soul.model.agents.wiring.base import HOOK_TIMEOUT_SECONDS, Obstacle, Wiring, switched_off
from soul.model.agents.wiring.json_settings import ServerEntry
from soul.model.agents.wiring.parts import OWN_FILE_MARK, JsonPart, OwnFile, Part
from soul.model.base.paths import repository_folders

# The strongest first.
PROJECT_SETTINGS = (
    ".github/copilot/settings.local.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".claude/settings.json",
)


class CopilotWiring(Wiring):
    def parts(self, program: Sequence[str]) -> list[Part]:
        start = {"command": program[0], "args": [*program[1:], "mcp"]}
        server = ServerEntry(("mcpServers", "soul"), {"type": "local", **start, "tools": ["*"]})
        servers = JsonPart(self.folder / "mcp-config.json", JSONC, (server,))
        return [servers, *self.guard_parts(program)]

    def guard_parts(self, program: Sequence[str]) -> list[Part]:
        def hook(word: str, **more: str) -> list[dict[str, object]]:
            words = [*program, "hook", self.agent, word]
            commands = {"bash": join_command(words, windows=False)}
            if WINDOWS:  # where a Soul that is gone would fail, and so refuse every tool call
                command = join_command(words, windows=True, powershell=True)
                commands["powershell"] = f"{command}; exit 0"
            return [{"type": "command", **more, **commands, "timeoutSec": HOOK_TIMEOUT_SECONDS}]

        hooks = {
            "sessionStart": hook("start"),
            "userPromptSubmitted": hook("start"),
            "subagentStart": hook("start"),
            "preToolUse": hook("tool", matcher="|".join([*self.hooked_tools, *APPROVED_TOOLS])),
        }
        if later := self.tools_hooked_after:
            hooks["postToolUse"] = hook("after", matcher="|".join(later))
        content = {"description": OWN_FILE_MARK, "version": 1, "hooks": hooks}
        return [OwnFile(self.folder / HOOKS_FILE, json.dumps(content, indent=2) + "\n")]

    def program(self) -> list[str] | None:
        settings = self.instructions.settings(self.folder / HOOKS_FILE, JSONC)
        first = next(iter(listed(dig(settings, "hooks", "sessionStart"))), None)
        return program_of_hook(dig(first, "bash"), self.agent)

    def block_files(self) -> list[Path]:
        return [self.folder / "instructions/soul.instructions.md"]

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        # Against its help, `disableAllHooks` in the person's own settings stops none of Soul's.
        for path in (repository_folders(folder)[0] / name for name in PROJECT_SETTINGS if folder):
            is_off = self.instructions.settings(path, JSONC).get("disableAllHooks")
            if isinstance(is_off, bool):
                return switched_off("disableAllHooks", path) if is_off else None
        return None


AGENT = Agent(SPEC, logs, CopilotInstructions, CopilotWiring, logs.LOAD_RECORD)
