"""The memory that people already have in their agents' folders, to offer it for import."""

import os
from pathlib import Path

from soul.model.agents.formats.markdown import strip_block
from soul.model.agents.instructions import MemoryFile
from soul.model.agents.registry import SPECS, instructions_of
from soul.model.storage.storage import Storage


def block_lines_file(storage: Storage, agent: str) -> Path:
    """Where lines are kept that were written inside Soul's block, newest first."""
    return storage.locations.data / "block-lines" / f"{agent}.md"


def block_lines(storage: Storage) -> dict[MemoryFile, str]:
    files = (MemoryFile(block_lines_file(storage, agent), agent, "person") for agent in SPECS)
    return {file: text for file in files if (text := storage.config_files.read(file.path).text)}


def existing_memory(storage: Storage) -> dict[MemoryFile, str]:
    """Read the agents' global files, each file once and without Soul's block."""
    found: dict[str, tuple[MemoryFile, str]] = {}
    for agent in SPECS:
        instructions = instructions_of(agent, storage)
        for file in instructions.memory_files():
            text = strip_block(instructions.load(file.path).text)
            # A rule for some paths only would, once imported, hold everywhere.
            if text.strip() and not file.is_scoped:
                found.setdefault(os.path.realpath(file.path), (file, text))
    return dict(found.values())
