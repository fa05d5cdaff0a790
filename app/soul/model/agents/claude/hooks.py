"""Claude Code's side of the hooks."""

from soul.model.agents.wiring.hooks import Cap, Hooks


class ClaudeHooks(Hooks):
    CAP = Cap(10_000, "characters")
    COMPACTION_MARK = b'"subtype":"compact_boundary"'


HOOKS = ClaudeHooks
