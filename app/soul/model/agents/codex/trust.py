"""Whether the person has trusted a hook. Soul only ever reads this."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from soul.model.agents.formats.jsonc import dig

DEFAULT_TIMEOUT_SECONDS = 600


def hook_state(
    config: dict[str, Any], hooks_file: Path, event: str, position: tuple[int, int]
) -> dict[str, Any]:
    """What config.toml holds about the hook at this position."""
    resolved = Path(os.path.realpath(hooks_file.parent), hooks_file.name)
    for file in (hooks_file, resolved):
        key = ":".join(map(str, (file, _snake_case(event), *position)))
        if isinstance(state := dig(config, "hooks", "state", key), dict):
            return state
    return {}


def fingerprint(event: str, group: dict[str, Any], index: int) -> str:
    """Codex trusts a hook for as long as this stays what the person agreed to."""
    handler = {"timeout": DEFAULT_TIMEOUT_SECONDS, "async": False} | group["hooks"][index]
    identity = {"event_name": _snake_case(event), "hooks": [handler]}
    if "matcher" in group:
        identity["matcher"] = group["matcher"]
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode('utf-8', 'replace')).hexdigest()}"


def _snake_case(event: str) -> str:
    return re.sub("(?<=.)([A-Z])", r"_\1", event).lower()
