"""Claude Code's side of the hooks."""

import os
from pathlib import Path

from soul.model.agents.claude.instructions import slug_of
from soul.model.agents.formats.jsonc import STRICT
from soul.model.agents.hooks import Hooks, Payload, decision, text_of

OWN_NAMES = ("plans", "todos", "tasks", "agent-memory")
OWN_READING = ("skills", "plugins", "commands", "agents", "rules")


class ClaudeHooks(Hooks):
    COMPACTION_MARK = b'"subtype":"compact_boundary"'

    def for_caller(self, payload: Payload) -> Hooks | None:
        """Claude Code itself dates no request, and logs in its own folder."""
        is_cursor, log = "workspace_roots" in payload, Path(text_of(payload, "transcript_path"))
        is_vscode = "timestamp" in payload and not log.is_relative_to(self.instructions.folder)
        if not (is_cursor or is_vscode):
            return self
        from soul.model.agents.claude.editors import editor_hooks  # noqa: PLC0415 - rarely needed

        return editor_hooks(self.instructions, is_cursor=is_cursor)

    def working_folders(self, payload: Payload) -> list[str]:
        """It can wander from the folder that the session began in."""
        first = self.instructions.locations.environment.get("CLAUDE_PROJECT_DIR")
        return [*super().working_folders(payload), *filter(None, [first])]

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
        paths = [
            *super().own_reading(payload),
            *(self.instructions.folder / n for n in OWN_READING),
        ]
        if log := text_of(payload, "transcript_path"):
            paths += (Path(log), Path(log.removesuffix(".jsonl")))
        return paths

    def allow(self, reason: str) -> Payload | None:
        return decision("allow", reason)


def _slugs(payload: Payload, root: Path) -> set[str]:
    """Notes are filed under the repository, and the rest under the folder a session began in."""
    return {slug_of(root), Path(text_of(payload, "transcript_path")).parent.name} - {""}


HOOKS = ClaudeHooks
