"""The things that Soul adds to a JSON settings file."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from soul.model.agents.formats.command_line import is_soul, program_of_hook
from soul.model.agents.formats.json_edit import JsonText, Keys
from soul.model.agents.formats.jsonc import dig, listed


@dataclass(frozen=True)
class JsonSetting(ABC):
    keys: Keys

    @property
    def name(self) -> str:
        return ".".join(map(str, self.keys))

    def is_in(self, document: JsonText) -> bool:
        return False  # a value alone does not show who put it there

    @abstractmethod
    def put_in(self, document: JsonText) -> JsonText: ...

    @abstractmethod
    def take_out(self, document: JsonText, memo: Any) -> JsonText: ...

    def memo(self, document: JsonText) -> Any:
        return None


@dataclass(frozen=True)
class Member(JsonSetting):
    """An object in the settings that is Soul's. Keys that the person adds to it are kept."""

    values: dict[str, Any]

    def is_in(self, document: JsonText) -> bool:
        return document.get(self.keys) is not None

    def put_in(self, document: JsonText) -> JsonText:
        if not self.is_in(document):
            if document.get(self.keys) is not None:
                raise name_is_taken(self.keys)
            return document.set(self.keys, self.values)
        for key, value in self.values.items():
            document = document.set((*self.keys, key), value)
        return document

    def take_out(self, document: JsonText, memo: Any) -> JsonText:
        return document.remove(self.keys) if self.is_in(document) else document


class ServerEntry(Member):
    """Soul's MCP server. Another program's server of the same name is never touched."""

    def is_in(self, document: JsonText) -> bool:
        return is_soul_server(document.get(self.keys))


@dataclass(frozen=True)
class Names(JsonSetting):
    """Strings in a list that is the person's. Those that were there before stay on leaving."""

    names: tuple[str, ...]
    default: tuple[str, ...] = ()  # what the agent assumes while the list is missing

    def put_in(self, document: JsonText) -> JsonText:
        found = document.get(self.keys)
        if found is None:
            return document.set(self.keys, [*self.names, *self.default])
        if isinstance(found, str):
            if self.names == (found,):
                return document
            document = document.set(self.keys, [found])
        for name in self.names:
            if name not in document.items(self.keys):
                document = document.append(self.keys, name)
        return document

    def take_out(self, document: JsonText, memo: Any) -> JsonText:
        for name in self.names:
            found = listed(document.get(self.keys))
            if name in found and name not in ([memo] if isinstance(memo, str) else listed(memo)):
                document = document.remove((*self.keys, found.index(name)))
        if isinstance(memo, str) and document.get(self.keys) == [memo]:
            return document.set(self.keys, memo)
        if memo is None and document.get(self.keys) == list(self.default):
            return document.remove(self.keys)
        return document

    def memo(self, document: JsonText) -> Any:
        return document.get(self.keys)


@dataclass(frozen=True)
class Hook(JsonSetting):
    """A command in the `hooks` object that Claude Code, Codex and Gemini CLI share.

    It is added last and repaired in place, since Codex ties its trust to each hook's position.
    """

    agent: str
    handler: dict[str, Any]
    matcher: str = ""
    must_match: tuple[str, ...] = ()  # or it leaves a group that it shares with other commands

    def is_in(self, document: JsonText) -> bool:
        return any(self._positions(document))

    def put_in(self, document: JsonText) -> JsonText:
        found = next(self._positions(document), None)
        if found is None:
            matcher = {"matcher": self.matcher} if self.matcher else {}
            return document.append(self.keys, matcher | {"hooks": [self.handler]})
        group, index = (*self.keys, found[0]), found[1]
        if self.matcher and len(document.items((*group, "hooks"))) == 1:
            document = document.set((*group, "matcher"), self.matcher)
        elif not self._is_reached(document.get((*group, "matcher"))):
            return self.put_in(self.take_out(document, None))
        handler = (*group, "hooks", index)
        if "args" in self.handler:
            document = document.set((*handler, "args"), self.handler["args"])
        elif document.get((*handler, "args")) is not None:
            document = document.remove((*handler, "args"))
        return document.set((*handler, "command"), self.handler["command"])

    def take_out(self, document: JsonText, memo: Any) -> JsonText:
        while found := next(self._positions(document), None):
            group, index = (*self.keys, found[0]), found[1]
            is_alone = len(document.items((*group, "hooks"))) == 1
            document = document.remove(group if is_alone else (*group, "hooks", index))
        return document

    def _is_reached(self, matcher: object) -> bool:
        return matcher in (None, "", "*", ".*") or all(t in str(matcher) for t in self.must_match)

    def _positions(self, document: JsonText) -> Iterator[tuple[int, int]]:
        return find_hooks(document.items(self.keys), self.agent)


@dataclass(frozen=True)
class Unwanted(JsonSetting):
    """A setting that Soul needs at other times, and takes out until then."""

    setting: JsonSetting

    def put_in(self, document: JsonText) -> JsonText:
        return self.take_out(document, None)

    def take_out(self, document: JsonText, memo: Any) -> JsonText:
        return self.setting.take_out(document, memo)


def only_if(is_wanted: object, setting: JsonSetting) -> JsonSetting:
    return setting if is_wanted else Unwanted(setting.keys, setting)


def find_hooks(groups: Any, agent: str) -> Iterator[tuple[int, int]]:
    """The group and handler numbers of Soul's commands among one event's hooks."""
    for number, group in enumerate(listed(groups)):
        for index, handler in enumerate(listed(dig(group, "hooks"))):
            if _program_of(handler, agent):
                yield number, index


def hooked_program(groups: Any, agent: str) -> list[str] | None:
    for number, index in find_hooks(groups, agent):
        return _program_of(groups[number]["hooks"][index], agent)
    return None


def _program_of(handler: Any, agent: str) -> list[str] | None:
    command, arguments = dig(handler, "command"), listed(dig(handler, "args"))
    return program_of_hook(
        shlex.join(map(str, [command, *arguments])) if arguments else command, agent
    )


def is_soul_server(server: Any) -> bool:
    command = dig(server, "command")
    words = [*(listed(command) or [command]), *listed(dig(server, "args"))]
    return words[-1] == "mcp" and is_soul(words[:-1])


def name_is_taken(keys: Keys) -> ValueError:
    return ValueError(f"{'.'.join(map(str, keys))} belongs to another program")
