"""Keeps the lines that somebody has written inside Soul's block, before it is rewritten."""

import re
from pathlib import Path

from soul.model.agents.existing import block_lines_file
from soul.model.agents.formats.markdown import BLOCK
from soul.model.agents.spec import AgentSpec
from soul.model.agents.wiring.parts import BlockPart
from soul.model.base.messages import Message
from soul.model.base.paths import make_private_folder
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.passages import Passage
from soul.model.briefing.prefix.sections import PERSONAL
from soul.model.storage.files.versions import file_key
from soul.model.storage.service import Storage

SOULS_MARKUP = rf"<!-- soul:.*?-->|</?(?:{'|'.join(PERSONAL)})>"


class BlockEdits:
    """A copy of what Soul last wrote tells a new line from one that has since left About You."""

    def __init__(self, storage: Storage, agent: AgentSpec, composer: Composer) -> None:
        self._storage = storage
        self._files = storage.config_files
        self._agent = agent
        self._composer = composer

    def keep(self, block: BlockPart, text: str) -> None:
        """Raises if they cannot be kept, so that the block stays as it is."""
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
            "{kept}, and the next scan offers it in the inbox.",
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
    return Passage(0, line).wording
