"""OpenCode's side of the hooks, which Soul's plugin calls."""

from pathlib import Path

from soul.model.agents.hooks import Hooks, Payload, decision, plugin_reply
from soul.model.agents.opencode import data_folder


class OpenCodeHooks(Hooks):
    OWN_READING = ("skills",)

    def inject(self, payload: Payload, text: str) -> Payload:
        return plugin_reply(self, {"hookEventName": "SessionStart", "additionalContext": text})

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        return [data_folder(self.instructions.locations) / "plans", *self.instructions.global_paths]

    def own_reading(self, payload: Payload) -> list[Path]:
        locations = self.instructions.locations
        others = (locations.home / ".claude/skills", data_folder(locations) / "tool-output")
        return [*super().own_reading(payload), *others]

    def allow(self, reason: str) -> Payload | None:
        return decision("allow", reason)
