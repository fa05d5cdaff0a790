"""Claude Code's side of the hooks."""

# ruff: noqa: PLC0415 - Claude Code's own calls need no other agent

import os
from pathlib import Path

from soul.model.agents import copilot, cursor
from soul.model.agents.claude.instructions import slug_of
from soul.model.agents.formats.jsonc import JSONC, STRICT, dig
from soul.model.agents.hooks import Hooks, Payload, decision, text_of
from soul.model.agents.instructions import Instructions

OWN_NAMES = ("plans", "todos", "tasks", "agent-memory")


def editor_hooks(claude: Instructions, *, is_cursor: bool) -> Hooks | None:
    """Choose the hooks of Cursor or VS Code, which also run those in Claude Code's settings.

    None if the editor also runs a hook of its own agent, so that only that one answers.
    """
    from soul.model.agents.copilot.hooks import vscode_hooks
    from soul.model.agents.cursor.hooks import CursorHooks
    from soul.model.agents.cursor.instructions import CursorInstructions

    def is_connected(agent: str, hooks_file: Path) -> bool:
        return f" hook {agent} start" in str(claude.settings(hooks_file, JSONC))

    if is_cursor:
        own = CursorInstructions(cursor.SPEC, claude.storage)
        return None if is_connected("cursor", own.folder / cursor.HOOKS_FILE) else CursorHooks(own)
    shared = claude.locations.home / copilot.USUAL_HOME / copilot.HOOKS_FILE
    return None if is_connected("copilot", shared) else vscode_hooks(claude.storage)


class ClaudeHooks(Hooks):
    OWN_READING = ("skills", "plugins", "commands", "agents", "rules")
    COMPACTION_MARK = b'"subtype":"compact_boundary"'

    def for_caller(self, payload: Payload) -> Hooks | None:
        # Claude Code itself dates no request, and logs in its own folder.
        is_cursor, log = "workspace_roots" in payload, Path(text_of(payload, "transcript_path"))
        is_vscode = "timestamp" in payload and not log.is_relative_to(self.instructions.folder)
        if not (is_cursor or is_vscode):
            return self

        return editor_hooks(self.instructions, is_cursor=is_cursor)

    def working_folders(self, payload: Payload) -> list[str]:
        # It can wander from the folder that the session began in.
        first = self.instructions.locations.environment.get("CLAUDE_PROJECT_DIR")
        return [*super().working_folders(payload), *filter(None, [first])]

    def has_failed(self, payload: Payload) -> bool:
        # After a failure it calls another hook, which is not Soul's.
        return "error" in payload or dig(payload, "tool_response", "interrupted") is True

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        folder, locations = self.instructions.folder, self.instructions.locations
        paths = [*(folder / name for name in OWN_NAMES), *self.instructions.global_paths]
        paths += (folder / "projects" / slug / "memory" for slug in _slugs(payload, root))
        settings = self.instructions.settings(folder / "settings.json", STRICT)
        if moved := text_of(settings, "autoMemoryDirectory"):
            paths.append(locations.expand(moved))
        scratch = f"claude-{os.getuid()}" if hasattr(os, "getuid") else "claude"
        named = (
            locations.environment.get(name) for name in ("CLAUDE_CODE_TMPDIR", "TMPDIR", "TEMP")
        )
        for temporary in filter(None, (*named, "/tmp")):
            paths += (Path(temporary, scratch, slug) for slug in _slugs(payload, root))
        return paths

    def own_reading(self, payload: Payload) -> list[Path]:
        log = text_of(payload, "transcript_path")
        logs = [Path(log), Path(log.removesuffix(".jsonl"))] if log else []
        return [*super().own_reading(payload), *logs]

    def allow(self, reason: str) -> Payload | None:
        return decision("allow", reason)


def _slugs(payload: Payload, root: Path) -> set[str]:
    # Notes are filed under the repository, and the rest under the folder a session began in.
    return {slug_of(root), Path(text_of(payload, "transcript_path")).parent.name} - {""}
