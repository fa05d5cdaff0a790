"""Connecting Cursor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from soul.model.agents.agent import Agent
from soul.model.agents.cursor import HOOKS_FILE, SPEC, logs
from soul.model.agents.cursor.instructions import CursorInstructions
from soul.model.agents.formats.command_line import join_command, program_of_hook
from soul.model.agents.formats.json_edit import JsonText
from soul.model.agents.formats.jsonc import JSONC, dig, listed
from soul.model.agents.wiring.base import HOOK_TIMEOUT_SECONDS, Wiring
from soul.model.agents.wiring.json_settings import JsonSetting, ServerEntry, only_if
from soul.model.agents.wiring.parts import JsonPart, Part


class VersionEntry(JsonSetting):
    """The `version` key. Cursor ignores a hooks file without it, so it stays with any hook."""

    def put_in(self, document: JsonText) -> JsonText:
        return document.set(self.keys, document.get(self.keys) or 1)

    def take_out(self, document: JsonText, memo: Any) -> JsonText:
        is_needed = memo is not None or document.get(("hooks",))
        is_there = document.get(self.keys) is not None
        return document.remove(self.keys) if is_there and not is_needed else document

    def memo(self, document: JsonText) -> Any:
        return document.get(self.keys)


@dataclass(frozen=True)
class FlatHook(JsonSetting):
    """A command that stands directly in an event's list, without a group around it."""

    handler: dict[str, Any]

    def is_in(self, document: JsonText) -> bool:
        return bool(_programs(document.items(self.keys)))

    def put_in(self, document: JsonText) -> JsonText:
        index = next(iter(_programs(document.items(self.keys))), None)
        if index is None:
            return document.append(self.keys, self.handler | {"timeout": HOOK_TIMEOUT_SECONDS})
        for key, value in self.handler.items():
            document = document.set((*self.keys, index, key), value)
        return document

    def take_out(self, document: JsonText, memo: Any) -> JsonText:
        for index in reversed(_programs(document.items(self.keys))):
            document = document.remove((*self.keys, index))
        return document


class CursorWiring(Wiring):
    def parts(self, program: Sequence[str]) -> list[Part]:
        start = FlatHook(("hooks", "sessionStart"), {"command": _command(program, "start")})
        hooks = (VersionEntry(("version",)), start, *self._tool_hooks(program))
        server = {"type": "stdio", "command": program[0], "args": [*program[1:], "mcp"]}
        return [
            JsonPart(
                self.folder / "mcp.json", JSONC, (ServerEntry(("mcpServers", "soul"), server),)
            ),
            JsonPart(self.folder / HOOKS_FILE, JSONC, hooks),
        ]

    def guard_parts(self, program: Sequence[str]) -> list[Part]:
        return [JsonPart(self.folder / HOOKS_FILE, JSONC, self._tool_hooks(program))]

    def program(self) -> list[str] | None:
        settings = self.instructions.settings(self.folder / HOOKS_FILE, JSONC)
        return next(iter(_programs(dig(settings, "hooks", "sessionStart")).values()), None)

    def _tool_hooks(self, program: Sequence[str]) -> tuple[JsonSetting, ...]:
        def hook(event: str, word: str, tools: Sequence[str]) -> FlatHook:
            handler = {"command": _command(program, word), "matcher": f"^({'|'.join(tools)})$"}
            return FlatHook(("hooks", event), handler)

        later = self.tools_hooked_after
        after = only_if(later, hook("postToolUse", "after", later))
        return hook("preToolUse", "tool", self.hooked_tools), after


def _command(program: Sequence[str], word: str) -> str:
    return join_command([*program, "hook", SPEC.id, word], powershell=True)


def _programs(handlers: Any) -> dict[int, list[str]]:
    """Soul's commands among one event's hooks, by their place."""
    found = (program_of_hook(dig(handler, "command"), SPEC.id) for handler in listed(handlers))
    return {index: program for index, program in enumerate(found) if program}


AGENT = Agent(SPEC, logs, CursorInstructions, CursorWiring)
