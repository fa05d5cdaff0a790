"""Writes state files, and the rules that ask agents to keep them current."""

from collections.abc import Mapping
from pathlib import Path

from soul.model.base.locations import resource
from soul.model.base.merge import merge
from soul.model.base.messages import Message, SoulError
from soul.model.memory.destinations import ProjectMemory
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.memory import Memory
from soul.model.state.fields import field_named, format_time
from soul.model.state.front_matter import BrokenStateError
from soul.model.state.reader import StateReader
from soul.model.state.reading import BODY_HEADING, State, parse_state
from soul.model.storage.files.files import TextEdit

MARKER = "<!-- soul:session-state:begin -->"
FieldValues = Mapping[str, object]


class SessionStates(StateReader):
    """Writes state files. None is deleted, and only `write` and `clear` change one."""

    def edit(
        self, path: Path, changes: FieldValues, body: str | None = None, base: str | None = None
    ) -> TextEdit:
        """What `write` does to a text. It stamps `updated` unless that is among the changes."""
        from soul.model.state import editing  # noqa: PLC0415 - reading needs no YAML library

        if "updated" not in map(field_named, changes):
            changes = {**changes, "updated": format_time(self._storage.clock())}

        def apply(text: str) -> str:
            if is_new := not text.strip():
                text = editing.new_state(self._projects.around(path.parent).title)
            text = editing.set_fields(text, changes)
            if body is None:
                return text
            now = parse_state(path, text).body
            return editing.set_body(
                text, body if base is None or is_new else merge(base, body, now).text
            )

        return apply

    def write(
        self, path: Path, changes: FieldValues, body: str | None = None, base: str | None = None
    ) -> State:
        """Save fields and body. What others have added since the body's `base` is kept."""
        return self._update(path, self.edit(path, changes, body, base))

    def body_with_context(self, path: Path, context: str) -> str:
        """The body with new context from an agent. Notes above `## Context` are the person's."""
        outline = Outline(self.read(path).body)
        starts = (h.lines.start for h in outline.headings if (h.level, h.title) == (2, "Context"))
        own = "\n".join(outline.lines[: next(starts, None)])
        if not own.strip() or context.strip().startswith(own.strip()):
            return context
        return f"{own.rstrip()}\n\n{BODY_HEADING}\n\n{context.removeprefix(BODY_HEADING).lstrip()}"

    def clear(self, path: Path) -> State:
        """Empty the fields. The body stays, and a missing file stays missing."""
        from soul.model.state import editing  # noqa: PLC0415 - reading needs no YAML library

        stamp = self.edit(path, {})

        def apply(text: str) -> str:
            cleared = editing.clear_fields(text)
            return text if cleared == text else stamp(cleared)

        return self._update(path, apply)

    def _update(self, path: Path, edit: TextEdit) -> State:
        try:
            self._storage.files.update(path, edit)
        except BrokenStateError as broken:
            raise SoulError(
                "{path}, line {line}: {cause} The file was left as it is.",
                path=path,
                line=broken.fault.line,
                cause=broken.fault.cause,
            ) from broken
        return self.read(path)


def has_rules(text: str) -> bool:
    if MARKER not in text:
        return False
    outline = Outline(text)
    return any(outline.lines[block.start].strip() == MARKER for block in outline.marked_blocks)


def with_rules(text: str) -> str:
    """Add the rules on keeping the state, unless they are there, reworded or not."""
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
