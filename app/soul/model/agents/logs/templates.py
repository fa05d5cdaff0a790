"""Some agents log a custom command as its expanded template. Only the arguments were typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.spec import AgentSpec
from soul.model.base.locations import Locations
from soul.model.base.paths import escaped_name, is_folder, markdown_under

SHORTEST_TEXT, LARGEST_FILE = 20, 200_000
_FRONT_MATTER = re.compile(r"(?s)\A---\n.*?\n---\n")
_BLANK = re.compile(r"(\$(?:\d|[A-Z][A-Z_]+)|!`[^`\n]+`)")  # an argument, or a command's output


class Template(NamedTuple):
    command: str
    pieces: list[str]  # text and blanks by turns

    def arguments_in(self, prompt: str) -> str | None:
        """Find the arguments that turn this template into the prompt, if any do."""
        opening, *rest = self.pieces
        if not prompt.startswith(opening):
            return None
        at, arguments = len(opening), []
        for blank, text in zip(rest[::2], rest[1::2], strict=True):
            end = prompt.find(text, at) if text else len(prompt)
            if end < 0:
                return None
            arguments += [prompt[at:end]] if blank.startswith("$") else []
            at = end + len(text)
        typed = (argument.strip() for argument in [*arguments, prompt[at:]])
        return " ".join(dict.fromkeys(filter(None, typed)))


class Templates:
    """The command templates of the person and of each project, read once."""

    def __init__(self, locations: Locations) -> None:
        self._locations = locations
        self._known: dict[tuple[str, str], list[Template]] = {}

    def unexpand(self, agent: AgentSpec, cwd: str, prompt: str) -> tuple[str, str] | None:
        """The command and its arguments, if the prompt is one."""
        for template in chain(self._of(agent, cwd), self._of(agent, "")):
            if (arguments := template.arguments_in(prompt)) is not None:
                return template.command, arguments
        return None

    def _of(self, agent: AgentSpec, project: str) -> list[Template]:
        if (agent.id, project) not in self._known:
            home = Path(project, f".{agent.id}") if project else agent.home(self._locations)
            found = (_templates_under(home / name) for name in agent.command_folders)
            self._known[agent.id, project] = list(chain.from_iterable(found))
        return self._known[agent.id, project]


def _templates_under(folder: Path) -> Iterator[Template]:
    for path in markdown_under(folder) if is_folder(folder) else ():
        with suppress(OSError, UnicodeError):
            if path.is_file() and path.stat().st_size < LARGEST_FILE:
                text = _FRONT_MATTER.sub("", path.read_text("utf-8-sig")).strip()
                pieces = _BLANK.split(text)
                if len("".join(pieces[::2])) >= SHORTEST_TEXT:
                    yield Template(f"/{escaped_name(path.stem)}", pieces)
