"""Reads an agent's notes: one from each topic file, and one from each item of a list."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from soul.model.agents.formats.markdown import front_matter_of, strip_block
from soul.model.agents.instructions import NoteStore
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import modified_at
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, short_id, wording
from soul.model.memory.destinations import ABOUT_YOU, Destination, OnlyMe
from soul.model.memory.markdown.carrying import with_lead_ins
from soul.model.memory.markdown.outline import Item, Outline, is_label, outline_of
from soul.model.memory.notes.stores import files_in, is_list
from soul.model.storage.files.files import Files

LONGEST_RULE = 240
# The two parts that follow a note's fact.
PART = re.compile(r"(?:^|\s)[*_]*(Why|How to apply)[*_]*[:：][*_]*\s*")
NAMED_FILE = re.compile(r"\]\(<?([^)>]+\.md)>?\)|([\w.-]+\.md)\b")
INDEX_LINE = re.compile(r"\[(?P<title>.*?)\]\((?P<file>[^)]*)\)[\s—–:-]*(?P<hook>.*)")
BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[^a-z])|(?<=[。！？])")
VERSION_MARK = re.compile(r"v\d+")


class Note(Struct, frozen=True):
    id: str
    store: NoteStore
    file: Path
    type: str  # user, feedback, project or reference; empty if the agent gave none
    text: str  # what it says, in words that stand by themselves
    written_at: float
    reason: str = ""
    summaries: tuple[str, ...] = ()  # its description and index line, which agents see too
    item: str = ""  # its item, in a list: the note itself, or its line in the index
    row: int = 0
    session: str = ""  # that wrote it, if the note says

    @property
    def is_a_rule(self) -> bool:
        """Whether its agent filed it as feedback, or as being about the person."""
        return self.type in ("feedback", "user")

    @property
    def line(self) -> str:
        """Its text as a line of memory."""
        return remove_hidden(mask_secrets(self.text))

    @property
    def place(self) -> Destination:
        """Where it is offered for. Nothing says that it is the team's, so never there."""
        project = self.store.project
        return OnlyMe(project) if project and self.type != "user" else ABOUT_YOU

    @property
    def statements(self) -> list[str]:
        """The wordings of which each states the whole note."""
        return list(dict.fromkeys([self.text, *sentences_of(self.text)[:1], *self.summaries]))

    @property
    def claims(self) -> list[str]:
        """All that it asks of its agent, together and one by one."""
        return list(dict.fromkeys([*self.statements, *sentences_of(self.text)]))

    @property
    def is_topic(self) -> bool:
        """Whether it has its file to itself."""
        return not is_list(self.store, self.file)


class Notebook(NamedTuple):
    notes: list[Note]
    troubles: list[Message]  # about what could not be read


def read_notes(store: NoteStore, files: Files) -> Notebook:
    texts, troubles = {}, []
    try:
        paths = files_in(store)
    except SoulError as error:
        return Notebook([], [error.message])
    for path in paths:
        try:
            texts[path] = strip_block(files.read(path).text)
        except SoulError as error:
            troubles.append(error.message)
    topics = {path.name for path in paths if not is_list(store, path)}
    lists = {path: outline_of(text) for path, text in texts.items() if is_list(store, path)}
    index = {name: item.text for at in lists.values() for name, item in index_lines(at, topics)}
    notes = [
        note
        for path, text in texts.items()
        for note in (
            _listed(store, path, lists[path], topics)
            if path in lists
            else [topic_note(store, path, text, index.get(path.name, ""), modified_at(path))]
        )
        if note.text
    ]
    return Notebook(list({note.id: note for note in notes}.values()), troubles)


def index_lines(outline: Outline, topics: Collection[str]) -> Iterator[tuple[str, Item]]:
    """Yield the items that point to one of these files and no other, each with its name."""
    for block in outline.blocks:
        names = {Path(unquote(link or name)).name for link, name in NAMED_FILE.findall(block.text)}
        linked = INDEX_LINE.match(block.text)
        named = {Path(unquote(linked["file"])).name} if linked else names
        if len(own := [name for name in named if name in topics]) == 1:
            yield own[0], block


@lru_cache(maxsize=1024)
def topic_note(store: NoteStore, file: Path, text: str, index_line: str, written_at: float) -> Note:
    fields, outline = front_matter_of(text) or {}, Outline(text)
    if isinstance(metadata := fields.get("metadata"), dict):
        fields = metadata | fields
    description = _text(fields, "description")
    hook = linked["hook"] if (linked := INDEX_LINE.match(index_line)) else ""
    titles = (heading.title for heading in outline.headings)
    stated = _stated_rule(outline) or description or hook or next(titles, _text(fields, "name"))
    return Note(
        *(short_id(f"{store.agent}\n{file}"), store, file, _text(fields, "type").lower()),
        text=without_links(stated) or (file.stem if text.strip() else ""),
        written_at=written_at,
        reason=next(filter(None, (_part(block.text, "Why") for block in outline.blocks)), ""),
        summaries=tuple(filter(None, (description, hook))),
        item=index_line,
        row=next((block.lines.start for block in outline.blocks), 0),
        session=_text(fields, "originSessionId"),
    )


def opening_of(outline: Outline) -> Item | None:
    """The block that states a topic's fact, which comes before its reason."""
    first = next((block for block in outline.blocks if block.text), None)
    return first if first and fact_in(first.text) else None


def items_led_by(lead: Item, outline: Outline) -> list[Item]:
    return [item for item in outline.items if lead in outline.lead_ins(item.lines.start)]


def without_links(text: str) -> str:
    """Write `[[name]]`, by which notes refer to each other, as plain words."""
    return re.sub(r"\[\[(.+?)\]\]", r"\1", text)


def fact_in(text: str) -> str:
    return PART.split(text)[0]


def sentences_of(text: str) -> list[str]:
    return list(filter(None, BETWEEN_SENTENCES.split(text)))


def _stated_rule(outline: Outline) -> str:
    """A topic's opening sentences. Empty if they lead in to more than one line can hold."""
    if (opening := opening_of(outline)) is None:
        return ""
    fact = fact_in(opening.text)
    if is_label(fact):
        items = items_led_by(opening, outline)
        whole = f"{fact} {'; '.join(item.text.rstrip('.') for item in items)}."
        return whole if items and len(whole) <= LONGEST_RULE else ""
    first, *others = sentences_of(fact)
    end = len(first)
    for sentence in others:
        if (further := fact.index(sentence, end) + len(sentence)) > LONGEST_RULE:
            break
        end = further
    return fact[:end]


def _listed(
    store: NoteStore, file: Path, outline: Outline, topics: Collection[str]
) -> Iterator[Note]:
    pointers = {item for _, item in index_lines(outline, topics)}
    written_at, blocks = modified_at(file), outline.blocks
    marks = [re.match(store.marks, row) for row in outline.lines]
    for block, following in zip(blocks, [*blocks[1:], None], strict=True) if blocks else ():
        kind, fact = _type_at(store, file, outline, block), fact_in(block.text)
        if kind is None or block in pointers or is_label(fact) or VERSION_MARK.fullmatch(fact):
            continue
        text = fact_in(with_lead_ins(outline, block))
        if linked := INDEX_LINE.fullmatch(text):  # its file has gone, and the agent still reads it
            text = linked["hook"] or linked["title"]
        if any(marks):
            above = (marks[row] for row in range(block.lines.start)[::-1] if outline.lines[row])
            kind = kind if (mark := next(above, None)) and mark[1] else ""
        explained = following.text if following and not fact_in(following.text) else ""
        yield Note(
            *(short_id(f"{store.agent}\n{file}\n{wording(text)}"), store, file, kind, text),
            written_at=written_at,
            reason=_part(block.text, "Why") or _part(explained, "Why"),
            item=block.text,
            row=block.lines.start,
        )


def _type_at(store: NoteStore, file: Path, outline: Outline, block: Item) -> str | None:
    heading = outline.heading_over(block.lines.start)
    names = [file.name, *(above.title for above in (outline.paths[heading] if heading else ()))]
    known = (kind for name in names[::-1] for start, kind in store.types if name.startswith(start))
    return next(known, "")


def _part(text: str, name: str) -> str:
    pieces = PART.split(text)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True)).get(name, "")


def _text(fields: Mapping[str, object], key: str) -> str:
    return one_line(value) if isinstance(value := fields.get(key), str) else ""
