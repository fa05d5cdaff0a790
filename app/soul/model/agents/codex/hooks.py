"""Codex's side of the hooks."""

from pathlib import Path

from soul.model.agents.hooks import Hooks, Payload
from soul.model.agents.spec import SHARED_FILE


class CodexHooks(Hooks):
    COMPACTION_MARK = b'"type":"compacted"'
    # A resume that has to compact starts twice, and a subagent may copy its parent's context.
    LOGGED_STARTS = ("resume", "fork", "compact", "SubagentStart")

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        return [self.instructions.folder / name for name in ("memories", "plans", SHARED_FILE)]
