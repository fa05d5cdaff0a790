"""Codex's side of the hooks."""

from pathlib import Path

from soul.model.agents.hooks import Cap, Hooks, Payload, ToolCall, file_call, text_of


class CodexHooks(Hooks):
    CAP = Cap(10_000, "bytes")
    COMPACTION_MARK = b'"type":"compacted"'
    # A resume that has to compact starts twice, and a subagent may copy its parent's context.
    LOGGED_STARTS = ("resume", "fork", "compact", "SubagentStart")

    def tool_call(self, tool: str, arguments: Payload) -> ToolCall | None:
        """Codex reads and searches through the shell, so there is little but patches to guard."""
        if tool == "apply_patch":
            return ToolCall("edit", patch=text_of(arguments, "command", "input"))
        return file_call("read", arguments, "path") if tool == "view_image" else None

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        return [self.instructions.folder / name for name in ("memories", "plans", "AGENTS.md")]


HOOKS = CodexHooks
