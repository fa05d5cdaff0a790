"""Connecting Codex. It skips hooks until they are trusted, so About You goes in AGENTS.md."""

import hashlib
import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path
from typing import Any

from soul.model.agents.agent import Agent
from soul.model.agents.codex import SPEC, logs
from soul.model.agents.codex.instructions import CodexInstructions
from soul.model.agents.formats.command_line import join_command
from soul.model.agents.formats.jsonc import STRICT, dig
from soul.model.agents.formats.markdown import strip_block
from soul.model.agents.spec import HARMLESS_TOOLS
from soul.model.agents.wiring import base
from soul.model.agents.wiring.base import Obstacle, Wiring
from soul.model.agents.wiring.json_settings import (
    Hook,
    find_hooks,
    hooked_program,
    only_if,
)
from soul.model.agents.wiring.parts import JsonPart, Part, TomlServerPart
from soul.model.base.messages import Message
from soul.model.storage.files.text_file import TextFile

DEFAULT_TIMEOUT_SECONDS = 600
# The word after `soul hook codex`, for each event.
EVENTS = {"SessionStart": "start", "SubagentStart": "start", "PreToolUse": "tool"}
AFTER_EVENT = "PostToolUse"  # without it, only a guard that wants a command run first is poorer
HOOK_KEYS = ("hooks", "codex_hooks")  # the newer name wins, in whichever file it stands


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


class CodexWiring(Wiring):
    instructions: CodexInstructions

    @property
    def hooked_tools(self) -> tuple[str, ...]:
        # The shell is hooked from the start, since a later change would cost Codex's trust.
        return (*self.spec.file_tools, *self.spec.shell_tools)

    def parts(self, program: Sequence[str]) -> list[Part]:
        def hook(event: str, word: str) -> Hook:
            command = join_command([*program, "hook", self.agent, word], powershell=True)
            handler = {"type": "command", "command": command, "timeout": base.HOOK_TIMEOUT_SECONDS}
            if word == "start":
                return Hook(("hooks", event), self.agent, handler)
            matcher = "|".join(self.hooked_tools if word == "tool" else self.spec.shell_tools)
            return Hook(("hooks", event), self.agent, handler, matcher, self.hooked_shells)

        server = {
            "command": program[0],
            "args": [*program[1:], "mcp"],
            "env_vars": list(base.SOUL_VARIABLES),
            "tools": {tool: {"approval_mode": "approve"} for tool in HARMLESS_TOOLS},
        }
        # It comes with the others, so that one answer trusts all. Alone, it waits until needed.
        has_after = any(find_hooks(dig(self._hooks(), AFTER_EVENT), self.agent))
        is_wanted = has_after or self.needs().results or not self.program()
        hooks = (*starmap(hook, EVENTS.items()), only_if(is_wanted, hook(AFTER_EVENT, "after")))
        return [
            TomlServerPart(self.instructions.config_file, "mcp_servers", server),
            JsonPart(self._hooks_file, STRICT, hooks),
        ]

    def program(self) -> list[str] | None:
        return hooked_program(dig(self._hooks(), "SessionStart"), self.agent)

    def block_files(self) -> list[Path]:
        override, usual = self.instructions.global_paths
        # A block alone would make an emptied override hide the person's AGENTS.md.
        is_in_use = strip_block(self.instructions.load(override).text).strip()
        return [override, usual] if is_in_use else [usual, override]

    def can_read(self, file: TextFile) -> bool:
        is_marked = file.path == self._hooks_file and (file.raw or b"").startswith(BOM_UTF8)
        return super().can_read(file) and not is_marked

    def obstacle(self, folder: Path | None = None) -> Obstacle | None:
        required, path = self.instructions.requirements(), self.instructions.requirements_file
        if required.get("allow_managed_hooks_only") is True:
            return base.switched_off("allow_managed_hooks_only", path)
        layers = {path: required} | self.instructions.configs(folder)
        choices = (
            (key, at, dig(layers[at], "features", key)) for key in HOOK_KEYS for at in layers
        )
        for key, path, is_on in choices:
            if is_on is False:
                return base.switched_off(f"features.{key}", path)
            if is_on:
                break
        config = self.instructions.config()
        events = [*EVENTS, *[AFTER_EVENT] * self.needs().results]
        if not all(self._is_trusted(config, event) for event in events):
            advice = Message(
                "Codex skips Soul's hooks until you trust them, though About You arrives without "
                "them. Start codex in a terminal and accept when it asks, or under /hooks."
            )
            return Obstacle("needs_trust", advice)
        return None

    def _is_trusted(self, config: dict[str, Any], event: str) -> bool:
        groups = dig(self._hooks(), event)
        for number, index in find_hooks(groups, self.agent):
            state = hook_state(config, self._hooks_file, event, (number, index))
            is_current = state.get("trusted_hash") == fingerprint(event, groups[number], index)
            return is_current and state.get("enabled") is not False
        return False

    def _hooks(self) -> Any:
        return self.instructions.settings(self._hooks_file, STRICT).get("hooks")

    @property
    def _hooks_file(self) -> Path:
        return self.folder / "hooks.json"


AGENT = Agent(SPEC, logs, CodexInstructions, CodexWiring, logs.LOAD_RECORD)
