"""The memory that people already have in their agents' folders, to offer it for import."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from soul.model.agents.formats.markdown import strip_block
from soul.model.agents.registry import AGENTS
from soul.model.storage.service import Storage


class ExistingMemory(Struct, frozen=True):
    agent: str
    path: Path
    text: str  # without Soul's own block
    project: Path | None  # None for a global file, and where the project is not known
    is_global: bool  # False for the notes that an agent keeps for itself


def block_lines_file(storage: Storage, agent: str) -> Path:
    """Where lines are kept that were written inside Soul's block, newest first."""
    return storage.locations.data / "block-lines" / f"{agent}.md"


def block_lines(storage: Storage) -> list[ExistingMemory]:
    paths = {agent: block_lines_file(storage, agent) for agent in AGENTS}
    texts = ((agent, path, storage.config_files.read(path).text) for agent, path in paths.items())
    return [ExistingMemory(agent, path, text, None, True) for agent, path, text in texts if text]


def existing_memory(storage: Storage, projects: Iterable[Path]) -> list[ExistingMemory]:
    """Each file once, however many agents read it. `projects` are those that Soul knows."""
    known, found = list(projects), dict[str, ExistingMemory]()
    for name, agent in AGENTS.items():
        instructions = agent.instructions(agent.spec, storage)
        # A rule for some paths only would, once imported, hold everywhere.
        personal = (file for file in instructions.personal_files() if file.status != "on_demand")
        files: list[tuple[Path, Path | None, bool]] = [
            *((file.path, None, True) for file in personal),
            *((note.path, note.project, False) for note in instructions.own_memory(known)),
        ]
        for path, project, is_global in files:
            text = strip_block(instructions.load(path).text)
            if text.strip():
                memory = ExistingMemory(name, path, text, project, is_global)
                found.setdefault(os.path.realpath(path), memory)
    return list(found.values())
