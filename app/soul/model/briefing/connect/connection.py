"""Puts Soul's parts into one agent's files, and takes them out again."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from soul.model.agents.agent import Agent
from soul.model.agents.existing import block_lines_file
from soul.model.agents.formats.command_line import without_launcher
from soul.model.agents.formats.markdown import BLOCK
from soul.model.agents.spec import AgentSpec
from soul.model.agents.wiring.base import HookNeeds, with_launcher
from soul.model.agents.wiring.parts import BlockPart, OwnFile, Part
from soul.model.base.locations import soul_command
from soul.model.base.merge import unified_diff
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_same_file, make_private_folder
from soul.model.briefing.connect.receipts import Receipt, Receipts
from soul.model.briefing.prefix.chunks import Chunk
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.sections import PERSONAL
from soul.model.briefing.reports import FileChange
from soul.model.storage.files.disk import require_writable
from soul.model.storage.files.files import as_byte_edit
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.files.versions import file_key
from soul.model.storage.storage import Storage

SOULS_MARKUP = rf"<!-- soul:.*?-->|</?(?:{'|'.join(PERSONAL)})>"
LOCK = "connections"
PartEdit = Callable[[Part, TextFile], bytes | None]


class BlockEdits:
    """Keeps the lines that somebody has written inside Soul's block, before it is rewritten.

    A copy of what Soul last wrote tells a new line from one that has since left About You.
    """

    def __init__(self, storage: Storage, agent: AgentSpec, composer: Composer) -> None:
        self._storage = storage
        self._files = storage.config_files
        self._agent = agent
        self._composer = composer

    def keep(self, block: BlockPart, text: str) -> None:
        """Keep the lines written inside a block. Raises if it cannot, so the block stays."""
        lines = _lines("".join(re.findall(BLOCK, text, re.MULTILINE)))
        known = self._known(block) if lines else set()
        added = [line for line in lines if _wording(line) not in known]
        if not added:
            return
        kept, passage = block_lines_file(self._storage, self._agent.id), "\n".join(added) + "\n\n"
        make_private_folder(kept.parent)
        self._files.update(kept, lambda old: old if f"\n{passage}" in f"\n{old}" else passage + old)
        note = Message(
            "Text was written inside Soul's block in {path}, which Soul rewrites. It is kept in "
            "{kept}, and the next scan offers it as a card.",
            path=block.path,
            kept=kept,
        )
        self._storage.notices.post(f"block-{self._agent.id}", note)

    def note_written(self, block: BlockPart) -> None:
        copy = self._copy_of(block.path)
        make_private_folder(copy.parent)
        self._files.update_bytes(copy, lambda _: (block.content or "").encode("utf-8", "replace"))

    def forget(self, block: BlockPart) -> None:
        self._copy_of(block.path).unlink(missing_ok=True)

    def _known(self, block: BlockPart) -> set[str]:
        sources, written = self._composer.sources(), self._files.read(self._copy_of(block.path))
        texts = [written.text, block.content or "", *(source.text for source in sources)]
        if not written.exists:  # an earlier Soul wrote it, from some earlier text
            versions = (one for source in sources for one in self._storage.versions.of(source.path))
            texts += (version.read().text for version in versions)
        return {_wording(line) for text in texts for line in _lines(text)}

    def _copy_of(self, path: Path) -> Path:
        return self._storage.locations.data / "blocks" / file_key(path)


def _lines(text: str) -> list[str]:
    return [line for line in re.sub(SOULS_MARKUP, "", text).split("\n") if line.strip()]


def _wording(line: str) -> str:
    return Chunk(0, line).wording


class Connection:
    """One agent's connection. Every step can be repeated, which finishes an interrupted one."""

    def __init__(
        self, agent: Agent, storage: Storage, composer: Composer, needs: Callable[[], HookNeeds]
    ) -> None:
        self.wiring = agent.wiring_in(storage, needs)
        self._files = storage.config_files
        self._shorten = storage.locations.shorten
        self._composer = composer
        self._receipts = Receipts(storage, agent.spec.id)
        self._block_edits = BlockEdits(storage, agent.spec, composer)

    def parts(self) -> list[Part]:
        # Settings come first and go last, so that no interruption leaves an unnoticed block.
        first, *others = self.wiring.parts(self._program())
        return [first, *self.blocks(), *others]

    def blocks(self) -> list[Part]:
        if not self.wiring.block_files():
            return []
        content = self._composer.for_block(self.wiring.instructions.global_files())
        blocks = self.wiring.blocks(content.text)
        # About You, linked to by the agent, is never copied into itself.
        sources = [source.path for source in self._composer.sources()]
        return [b for b in blocks if not any(is_same_file(b.path, source) for source in sources)]

    def is_in(self, part: Part) -> bool:
        with naming(part.path):
            return part.is_in(self._files.read(part.path).text)

    def is_current(self, part: Part) -> bool:
        text = self._files.read(part.path).text
        with naming(part.path):
            return part.put_in(text) == text

    def agent_can_read(self, part: Part) -> bool:
        return self.wiring.can_read(self._files.read(part.path))

    def join(self) -> None:
        with self._files.lock(LOCK):
            self._join(self.parts())

    def refresh_blocks(self) -> None:
        # About You is read under the lock, or a slower process could write an older copy last.
        if not self.wiring.block_files() or not self.wiring.program():
            return
        with self._files.lock(LOCK):
            blocks = self.blocks()
            if cause := self._composer.cause:  # the last good copy is better than none
                raise SoulError("{cause}", cause=cause)
            if self.wiring.program():
                self._join(blocks)

    def follow_needs(self) -> None:
        # A hook that the person has taken out stays out.
        if self.wiring.program():
            with self._files.lock(LOCK):
                program = self.wiring.program()
                self._join(
                    [*filter(self.is_in, self.wiring.guard_parts(program))] if program else []
                )

    def leave(self) -> None:
        with self._files.lock(LOCK):
            for part in reversed(self._changing(self.parts(), self._left)):
                self._write(part, self._left)
                if isinstance(part, BlockPart):
                    self._block_edits.forget(part)
            self._receipts.close({part.path for part in self.parts()})

    def _program(self) -> list[str]:
        # A hook that starts this Soul already stays, since a change would cost Codex's trust.
        present, own = self.wiring.program(), soul_command()
        if present and without_launcher(present) == own:
            return present
        return with_launcher(own)

    def _join(self, parts: list[Part]) -> None:
        for part in self._changing(parts, self._joined):
            self._write(part, self._joined_with_receipt)
        for part in parts:
            if isinstance(part, BlockPart):
                self._block_edits.note_written(part)

    def _write(self, part: Part, edit: PartEdit) -> None:
        def apply(file: TextFile) -> bytes | None:
            if isinstance(part, BlockPart):
                self._block_edits.keep(part, file.text)
            return edit(part, file)

        self._files.update_bytes(part.path, apply)

    def _changing(self, parts: list[Part], edit: PartEdit) -> list[Part]:
        # Every edit is tried first, so that one bad file leaves all of them untouched.
        files = ((part, self._files.read(part.path)) for part in parts)
        changing = [part for part, file in files if edit(part, file) != file.raw]
        for part in changing:
            require_writable(part.path)
        return changing

    def preview(self, *, joining: bool) -> tuple[FileChange, ...]:
        edit, changes = self._joined if joining else self._left, []
        for part in self.parts():
            before = self._files.read(part.path)
            after = TextFile.decode(part.path, edit(part, before))
            if after.raw != before.raw:
                diff = unified_diff(before.text, after.text, self._shorten(part.path))
                changes.append(FileChange(part.path, diff))
        return tuple(changes)

    def _joined(self, part: Part, file: TextFile) -> bytes | None:
        with naming(part.path):
            if not part.is_wanted:
                return self._left(part, file)
            return as_byte_edit(part.put_in)(file)

    def _joined_with_receipt(self, part: Part, file: TextFile) -> bytes | None:
        joined = self._joined(part, file)
        with naming(part.path):
            if not part.is_in(file.text):
                memo = part.memo(file.text)
                take_out = as_byte_edit(partial(part.take_out, memo=memo))
                stripped = take_out(TextFile.decode(part.path, joined)) or b""
                self._receipts.keep(Receipt.of(part.path, file.raw, stripped, memo))
        self._files.make_folder_for(part.path)
        return joined

    def _left(self, part: Part, file: TextFile) -> bytes | None:
        receipt = self._receipts.get(part.path)
        with naming(part.path):
            if not part.is_in(file.text):
                return file.raw
            text = part.take_out(file.text, receipt.recalled_memo())
        if part.is_blank(text) and (receipt.created or isinstance(part, OwnFile)):
            return None
        return receipt.restored(file.encode(text))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn a parser's complaint into an error that names the file."""
    try:
        yield
    except ValueError as error:
        raise SoulError(
            "Soul cannot edit {path} and has left it alone: {cause}.", path=path, cause=error
        ) from error
