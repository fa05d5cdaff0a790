"""OpenClaw's side of the hooks, which Soul's plugin calls."""

import re
from pathlib import Path
from urllib.parse import unquote

from soul.model.agents import hooks
from soul.model.agents.formats.jsonc import listed
from soul.model.agents.hooks import Audience, Hooks, Payload
from soul.model.agents.openclaw.instructions import OpenClawInstructions
from soul.model.storage.settings import Settings

LOCAL_CHANNELS = ("webchat", "cli", "tui")
# A session that others can read, or that a stranger's message can have started.
SHARED_SESSION = r"(^|:)(group|channel|room|topic|hook)(:|$)"
UNATTENDED_SESSION = r"(^|:)(subagent|cron|acp)(:|$)"
ODD_SPACE = "[\xa0\u2000-\u200a\u202f\u205f\u3000]"
STATE_REMINDER = (
    "This conversation is about to be compacted. Bring SESSION_STATE.md up to date first: the "
    "task, the last action and the next steps."
)


class OpenClawHooks(Hooks):
    instructions: OpenClawInstructions

    def audience(self, payload: Payload) -> Audience:
        # Other people can write to an OpenClaw. Whoever is not shown to be the owner is not.
        if payload.get("is_owner") is False:  # a tool call in a run that began as somebody else's
            return "stranger"
        key, channel, sender = (
            hooks.text_of(payload, name) for name in ("session_key", "channel", "sender")
        )
        if re.search(SHARED_SESSION, key):
            return "stranger"
        if re.search(UNATTENDED_SESSION, key):
            return "helper"
        if channel:
            owners = set(map(str, listed(payload.get("owners")))) - {"*"}
            is_listed = bool(sender) and not owners.isdisjoint((sender, f"{channel}:{sender}"))
            return "owner" if is_listed or channel in LOCAL_CHANNELS else "stranger"
        return "stranger" if sender or ":direct:" in key else "owner"

    def inject(self, payload: Payload, text: str) -> Payload:
        # The plugin opens Soul's tools to a run only when told that it is the owner's.
        output = {"additionalContext": text, "audience": self.audience(payload)}
        return hooks.plugin_reply(self, output)

    def ask(self, payload: Payload, question: str) -> Payload | None:
        # The first plugin lets through whatever is not denied.
        return hooks.decision("ask", question) if payload.get("is_owner") else None

    def reminder(self, payload: Payload, settings: Settings) -> str:
        """For the silent turn in which OpenClaw saves its notes before a compaction."""
        is_due = settings.openclaw_state_reminder and payload.get("trigger") == "memory"
        return STATE_REMINDER if is_due else ""

    def readings(self, path: str) -> list[str]:
        # It drops an @ in front and a model's stray tag behind, and takes file URLs.
        plain = re.sub("</arg_value>>*$", "", path).strip().removeprefix("@")
        url = hooks.without_file_scheme(plain)
        return [plain, re.sub(ODD_SPACE, " ", plain), plain if url == plain else unquote(url)]

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        return [self.instructions.workspace()]

    def own_reading(self, payload: Payload) -> list[Path]:
        folders = [self.instructions.folder / name for name in ("skills", "media")]
        if program := hooks.text_of(payload, "program"):  # which comes with skills and a manual
            package = next(
                (at for at in Path(program).resolve().parents if at.name == "openclaw"), None
            )
            folders += [package / "skills", package / "docs"] if package else []
        return [*super().own_reading(payload), *folders]
