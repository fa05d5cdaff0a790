"""Codex's side of the hooks."""

from soul.model.agents.wiring.hooks import Cap, Hooks


class CodexHooks(Hooks):
    CAP = Cap(10_000, "bytes")
    COMPACTION_MARK = b'"type":"compacted"'


HOOKS = CodexHooks
