"""Soul's part of one of an agent's files: how it is put in, found and taken out again."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from soul.model.agents.formats.json_edit import JsonText
from soul.model.agents.formats.jsonc import Dialect, dig
from soul.model.agents.formats.markdown import has_block, strip_block, with_block
from soul.model.agents.formats.toml import load_toml, with_table, without_table
from soul.model.agents.wiring.json_settings import JsonSetting, is_soul_server, name_is_taken

OWN_FILE_MARK = "Written by Soul"


@dataclass(frozen=True)
class Part(ABC):
    """One thing that Soul adds to an agent's settings. Unreadable text raises `ValueError`."""

    path: Path

    @property
    def is_wanted(self) -> bool:
        """False for a part that connecting takes out."""
        return True

    @abstractmethod
    def is_in(self, text: str) -> bool:
        """Whether any of it is there, current or not."""

    @abstractmethod
    def put_in(self, text: str) -> str: ...

    @abstractmethod
    def take_out(self, text: str, memo: Any) -> str: ...

    def memo(self, text: str) -> Any:
        """Note, as JSON values, what `take_out` will need to know of the file as it was."""
        return None

    def is_blank(self, text: str) -> bool:
        return not text.strip()


@dataclass(frozen=True)
class JsonPart(Part):
    dialect: Dialect
    entries: tuple[JsonSetting, ...]

    def is_in(self, text: str) -> bool:
        document = JsonText(text, self.dialect)
        return any(entry.is_in(document) for entry in self.entries)

    def put_in(self, text: str) -> str:
        document = JsonText(text, self.dialect)
        for entry in self.entries:
            document = entry.put_in(document)
        return document.text

    def take_out(self, text: str, memo: Any) -> str:
        document = JsonText(text, self.dialect)
        for entry in reversed(self.entries):
            document = entry.take_out(document, dig(memo, entry.name))
        return document.text

    def memo(self, text: str) -> Any:
        document = JsonText(text, self.dialect)
        return {entry.name: entry.memo(document) for entry in self.entries}

    def is_blank(self, text: str) -> bool:
        return text.strip() in ("", "{}")


@dataclass(frozen=True)
class TomlServerPart(Part):
    """The MCP server, as the table `[group.soul]`."""

    group: str
    values: dict[str, Any]

    def is_in(self, text: str) -> bool:
        return is_soul_server(self._table(text))

    def put_in(self, text: str) -> str:
        table = self._table(text)
        if table is not None and not is_soul_server(table):
            raise name_is_taken((self.group, "soul"))
        if table is not None and table | self.values == table:
            return text
        return with_table(text, self.group, "soul", self.values)

    def take_out(self, text: str, memo: Any) -> str:
        return without_table(text, self.group, "soul") if self.is_in(text) else text

    def _table(self, text: str) -> Any:
        return dig(load_toml(text), self.group, "soul")


@dataclass(frozen=True)
class BlockPart(Part):
    """About You and the rules, in a file that the agent reads by itself."""

    content: str | None  # None where a block must not stay, as in a file that is now shadowed

    @property
    def is_wanted(self) -> bool:
        return self.content is not None

    def is_in(self, text: str) -> bool:
        return has_block(text)

    def put_in(self, text: str) -> str:
        return strip_block(text) if self.content is None else with_block(text, self.content)

    def take_out(self, text: str, memo: Any) -> str:
        return strip_block(text)


@dataclass(frozen=True)
class OwnFile(Part):
    """A file that is Soul's altogether, such as a plugin. It carries `OWN_FILE_MARK`."""

    content: str

    def is_in(self, text: str) -> bool:
        return OWN_FILE_MARK in text

    def put_in(self, text: str) -> str:
        if text.strip() and not self.is_in(text):
            raise ValueError("Soul did not write this file, and needs its name")
        return self.content

    def take_out(self, text: str, memo: Any) -> str:
        return "" if self.is_in(text) else text
