"""Lines that one agent has in a file of its own, offered so that all of them can have them."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import islice

from msgspec.structs import replace

from soul.model.agents.existing import block_lines, existing_memory
from soul.model.agents.instructions import MemoryFile
from soul.model.base.secrets import mask_secrets
from soul.model.history.withheld import Withheld
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import ImportedLine
from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from soul.model.memory.markdown.carrying import heading_path, stands_alone, with_lead_ins
from soul.model.memory.markdown.outline import Item, Outline
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

LINES_PER_FILE = 100


def offer_existing_memory(
    storage: Storage, projects: Projects, add: Callable[[Finding], object]
) -> None:
    known, withheld = projects.all(), Withheld(storage, projects.exclusion())
    from_blocks = block_lines(storage)
    for file, text in (from_blocks | existing_memory(storage, [p.path for p in known])).items():
        digest = sha256(f"{file.path}\n{text}".encode(errors="replace")).hexdigest()
        is_known = storage.database.value("SELECT 1 FROM offered_files WHERE digest = ?", (digest,))
        if is_known or withheld.covers(file.agent, file.project, ""):
            continue
        findings = list(
            islice(_findings(file, text, storage, offers_all=file in from_blocks), LINES_PER_FILE)
        )
        with storage.database.transaction():
            storage.database.execute("INSERT OR IGNORE INTO offered_files VALUES (?)", (digest,))
            for finding in findings:
                add(finding)


def _findings(
    file: MemoryFile, text: str, storage: Storage, *, offers_all: bool
) -> Iterator[Finding]:
    """Offer each line: as Suggested if the person wrote it, and as a Maybe if an agent did."""
    outline, is_global = Outline(mask_secrets(text)), file.owner == "person"
    source = Source(file.agent, "", storage.clock(), project=file.project, headless=True)
    for block in outline.blocks:
        if offers_all or stands_alone(block.text):
            heading = heading_path(outline, block.lines.start) if is_global else ""
            yield Finding(
                kind=ImportedLine(storage.locations.shorten(file.path)),
                content=with_lead_ins(outline, block),
                destination=ProjectMemory(file.project) if file.project else ABOUT_YOU,
                tier="suggested" if is_global else "maybe",
                source=replace(source, quote=_setting_of(block, outline)),
                score=1 / (100 + block.lines.start),  # in the file's order
                heading=heading or None,
            )


def _setting_of(block: Item, outline: Outline) -> str:
    """The heading and items that a line stands under, since they may narrow what it means."""
    line = block.lines.start
    headings = [h.title for h in outline.headings if h.lines.start < line][-1:]
    parents = [item.text for item in outline.items if line in item.lines[1:]]
    return " › ".join(headings + parents)
