"""OpenClaw's side of the hooks, which Soul's plugin calls."""

import re

from soul.model.agents.wiring.hooks import Cap, Hooks, Payload, text_of
from soul.model.agents.wiring.jsonc import listed

LOCAL_CHANNELS = ("", "webchat", "cli", "tui")
# A session that others can read, or that a stranger's message can have started.
SHARED_SESSION = r":(group|channel|room|topic|hook)(:|$)"


class OpenClawHooks(Hooks):
    CAP = Cap(60_000, "characters")  # what it allows its own files; hook text has no limit
    CARRIES_PROJECT_MEMORY = True

    def is_owner(self, payload: Payload) -> bool:
        """Other people can write to an OpenClaw. Whoever is not shown to be the owner is not."""
        key, channel = text_of(payload, "session_key"), text_of(payload, "channel")
        if re.search(SHARED_SESSION, key):
            return False
        if channel in LOCAL_CHANNELS:
            return bool(channel) or not (text_of(payload, "sender") or ":direct:" in key)
        sender = text_of(payload, "sender")
        owners = set(map(str, listed(payload.get("owners")))) - {"*"}
        return bool(sender) and not owners.isdisjoint((sender, f"{channel}:{sender}"))


HOOKS = OpenClawHooks
