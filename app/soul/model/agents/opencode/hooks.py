"""OpenCode's side of the hooks, which Soul's plugin calls."""

from pathlib import Path

from soul.model.agents.hooks import (
    Access,
    Hooks,
    Payload,
    ToolCall,
    decision,
    file_call,
    search_call,
    text_of,
)
from soul.model.agents.opencode.instructions import OpenCodeInstructions

FILE_TOOLS: dict[str, Access] = {
    "read": "read",
    "list": "read",
    "lsp": "read",
    "write": "write",
    "edit": "edit",
    "multiedit": "edit",
}
PATTERN_KEYS = {"glob": "pattern", "grep": "include"}


class OpenCodeHooks(Hooks):
    instructions: OpenCodeInstructions

    def tool_call(self, tool: str, arguments: Payload) -> ToolCall | None:
        if tool == "apply_patch":
            return ToolCall("edit", patch=text_of(arguments, "patchText"))
        if tool in PATTERN_KEYS:
            return search_call(text_of(arguments, "path"), text_of(arguments, PATTERN_KEYS[tool]))
        if tool in FILE_TOOLS:
            return file_call(FILE_TOOLS[tool], arguments, "filePath", "path")
        return None

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        return [self.instructions.data_folder / "plans", self.instructions.folder / "AGENTS.md"]

    def own_reading(self, payload: Payload) -> list[Path]:
        homes = (self.instructions.folder, self.instructions.locations.home / ".claude")
        skills = (home / "skills" for home in homes)
        return [
            *super().own_reading(payload),
            *skills,
            self.instructions.data_folder / "tool-output",
        ]

    def allow(self, reason: str) -> Payload | None:
        return decision("allow", reason)


HOOKS = OpenCodeHooks
