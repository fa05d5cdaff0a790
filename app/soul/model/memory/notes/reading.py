"""Reads an agent's notes: one from each topic file, and one from each item of a list."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from soul.model.agents.formats.markdown import blank_block, front_matter_of
from soul.model.agents.instructions import NoteStore
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import modified_at, real_path
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, short_id, wording
from soul.model.memory.destinations import ABOUT_YOU, Destination, OnlyMe
from soul.model.memory.markdown.carrying import with_lead_ins
from soul.model.memory.markdown.outline import Item, Outline, is_label, outline_of
from soul.model.memory.notes.index import LINK, index_lines
from soul.model.memory.notes.stores import files_in, is_list, topic_name
from soul.model.memory.notes.wording import fact_in, opening_of, reason_in, sentences_of
from soul.model.storage.files.files import Files

# A file's version, or a template's blank.
NO_NOTE = re.compile(r"v\d+|(?:\*\*[^*]+\*\* ?)?[_*]*\(.*\)[_*]*")


class Note(Struct, frozen=True):
    id: str
    store: NoteStore
    file: Path
    type: str  # user, feedback, project or reference; empty if the agent gave none
    text: str  # what it says, in words that stand by themselves
    written_at: float
    reason: str = ""
    summaries: tuple[str, ...] = ()  # its description and index line, which agents see too
    item: str = ""  # its whole item, if it is in a list
    row: int = 0
    is_garbled: bool = False  # its front matter, so that its type is not known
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
    def claims(self) -> list[str]:
        """All that it asks of its agent, together and one by one."""
        return list(dict.fromkeys([self.text, *sentences_of(self.text), *self.summaries]))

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
            if not (file := files.read(path)).exists:
                raise SoulError("There is no file {path}.", path=real_path(path))
            texts[path] = blank_block(file.text)
        except SoulError as error:
            troubles.append(error.message)
    topics = {topic_name(store, path) for path in paths if not is_list(store, path)}
    lists = {path: text for path, text in texts.items() if is_list(store, path)}
    hooks = {line.name: line.hook for text in lists.values() for line in index_lines(text)}
    notes: dict[str, Note] = {}
    for path, text in texts.items():
        if path in lists:
            notes |= {note.id: note for note in _listed(store, path, text, topics)}
        elif text.strip():
            note = topic_note(
                store, path, text, hooks.get(topic_name(store, path), ""), modified_at(path)
            )
            notes[note.id] = note
            if note.is_garbled:
                troubles.append(Message("The front matter of {path} is not valid YAML.", path=path))
    return Notebook(list(notes.values()), troubles)


@lru_cache(maxsize=1024)
def topic_note(store: NoteStore, file: Path, text: str, hook: str, written_at: float) -> Note:
    """Read a note that has a file to itself. `hook` is what the index says of it."""
    front, outline = front_matter_of(text.lstrip()), Outline(text)
    fields = front or {}
    if isinstance(metadata := fields.get("metadata"), dict):
        fields = metadata | fields
    summaries, opening = (_text(fields, "description"), hook), opening_of(outline)
    names = (*(h.title for h in outline.headings[:1]), _text(fields, "name"), file.stem)
    return Note(
        *(short_id(f"{store.agent}\n{file}"), store, file, _text(fields, "type").lower()),
        text=opening.text if opening else next(filter(None, (*summaries, *names))),
        written_at=written_at,
        reason=next(filter(None, (reason_in(block.text) for block in outline.blocks)), ""),
        summaries=tuple(filter(None, summaries)),
        row=opening.rows.start if opening else outline.front_matter.stop,
        is_garbled=front is None,
        session=_text(fields, "originSessionId"),
    )


def _listed(store: NoteStore, file: Path, text: str, topics: Collection[str]) -> Iterator[Note]:
    rows = text.split("\n")
    marks = [re.match(store.marks, row) for row in rows]
    for line in (line for line in index_lines(text) if line.name in topics):
        for row in line.rows:  # an empty item, under which others may be nested
            rows[row] = re.sub(r"\S.*", "-", rows[row]) if row == line.rows.start else ""
    outline, written_at = outline_of("\n".join(rows)), modified_at(file)
    for block, following in zip_longest(outline.blocks, outline.blocks[1:]):
        kind, fact = _type_at(store, file, outline, block), fact_in(block.text)
        if kind is None or not fact or is_label(fact) or NO_NOTE.fullmatch(fact):
            continue
        said = fact_in(with_lead_ins(outline, block))
        if LINK.match(said):  # its file has gone, and the agent still reads this
            said = next(index_lines(said)).hook or said
        if any(marks):
            above = (marks[row] for row in range(block.lines.start)[::-1] if rows[row])
            kind = kind if (mark := next(above, None)) and mark[1] else ""
        explained = following.text if following and not fact_in(following.text) else ""
        yield Note(
            *(short_id(f"{store.agent}\n{file}\n{wording(said)}"), store, file, kind, said),
            written_at=written_at,
            reason=reason_in(block.text) or reason_in(explained),
            item=block.text,
            row=block.lines.start,
        )


def _type_at(store: NoteStore, file: Path, outline: Outline, block: Item) -> str | None:
    heading = outline.heading_over(block.lines.start)
    # A paragraph may only explain the file, so the file's own type is for its items.
    names = [file.name] if outline.items_in(block.lines[:1]) else []
    names += [*(above.title for above in (outline.paths[heading] if heading else ()))]
    known = (kind for name in names[::-1] for start, kind in store.types if name.startswith(start))
    return next(known, "")


def _text(fields: Mapping[str, object], key: str) -> str:
    return one_line(value) if isinstance(value := fields.get(key), str) else ""
