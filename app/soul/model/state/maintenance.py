"""The rules that ask agents to keep the state current, as a marked block of project memory."""

from pathlib import Path

from soul.model.base.locations import resource
from soul.model.base.messages import Message
from soul.model.memory.destinations import ProjectMemory
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory

MARKER = "<!-- soul:session-state:begin -->"


def has_rules(text: str) -> bool:
    if MARKER not in text:
        return False
    outline = Outline(text)
    return any(outline.lines[block.start].strip() == MARKER for block in outline.marked_blocks)


def with_rules(text: str) -> str:
    """Rules that are there stay as they are, since the person may have reworded them."""
    if has_rules(text):
        return text
    block = resource("templates/state-rules.md").read_text("utf-8")
    outline = Outline(text)
    before, after = outline.lines[: outline.unclosed_from], outline.lines[outline.unclosed_from :]
    gap = [""] if before and before[-1].strip() else []
    return "\n".join([*before, *gap, block, *after]) + ("\n" if after else "")


def add_rules(memory: Memory, project: Path) -> bool:
    """Add the rules as a change that can be undone. False when they were there already."""
    label = Message("Add the session state rules")
    return memory.change(label, {memory.file_of(ProjectMemory(project)): with_rules})
