"""Lines that one agent has in its global file, offered so that all of them can have them."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import islice

from msgspec.structs import replace

from soul.model.agents.existing import block_lines, existing_memory
from soul.model.agents.instructions import MemoryFile
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import wording
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import ImportedLine
from soul.model.memory.destinations import ABOUT_YOU
from soul.model.memory.markdown.carrying import heading_path, stands_alone, with_lead_ins
from soul.model.memory.markdown.outline import Item, Outline
from soul.model.storage.storage import Storage

LINES_PER_FILE = 100


def offer_existing_memory(
    storage: Storage, rewordings: Callable[[], set[str]], add: Callable[[Finding], object]
) -> None:
    """Offer the global files' lines, less the `rewordings` that have a card of another kind."""
    from_blocks, excluded = block_lines(storage), storage.settings.get().excluded_agents
    for file, text in (from_blocks | existing_memory(storage)).items():
        digest = sha256(f"{file.path}\n{text}".encode(errors="replace")).hexdigest()
        is_known = storage.database.value("SELECT 1 FROM offered_files WHERE digest = ?", (digest,))
        if is_known or file.agent in excluded:
            continue
        lines = _findings(file, text, storage, offers_all=file in from_blocks)
        findings, known = list(islice(lines, LINES_PER_FILE)), rewordings()
        with storage.database.transaction():
            storage.database.execute("INSERT OR IGNORE INTO offered_files VALUES (?)", (digest,))
            for finding in findings:
                if wording(finding.content) not in known:
                    add(finding)


def _findings(
    file: MemoryFile, text: str, storage: Storage, *, offers_all: bool
) -> Iterator[Finding]:
    outline = Outline(mask_secrets(text))
    source = Source(file.agent, "", storage.clock(), headless=True)
    for block in outline.blocks:
        if offers_all or stands_alone(block.text):
            yield Finding(
                kind=ImportedLine(storage.locations.shorten(file.path)),
                content=with_lead_ins(outline, block),
                destination=ABOUT_YOU,
                tier="suggested",
                source=replace(source, quote=_setting_of(block, outline)),
                score=1 / (100 + block.lines.start),  # in the file's order
                heading=heading_path(outline, block.lines.start) or None,
            )


def _setting_of(block: Item, outline: Outline) -> str:
    """The heading and items that a line stands under, since they may narrow what it means."""
    line = block.lines.start
    headings = [h.title for h in outline.headings if h.lines.start < line][-1:]
    parents = [item.text for item in outline.items if line in item.lines[1:]]
    return " › ".join(headings + parents)
