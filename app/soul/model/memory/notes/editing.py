"""The edits that remove or reword a note, with its line in the index."""

import json
import re
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from urllib.parse import quote

from soul.model.agents.instructions import NoteStore
from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, short_id, shortened
from soul.model.memory.markdown.insertion import item_saying, replace_line
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.notes.index import index_lines, with_index_line
from soul.model.memory.notes.reading import Note, topic_note
from soul.model.memory.notes.stores import topic_name
from soul.model.memory.notes.wording import fact_in, opening_of, without_links
from soul.model.storage.files.files import FileEdit

LONGEST_TITLE = 60
DESCRIPTION = re.compile(r"(?m)^description:.*(?:\n[ \t]+.*)*")

Edits = dict[Path, FileEdit]


def removal(note: Note) -> Edits:
    if not note.is_topic:
        return {note.file: partial(_without_item, item=note.item)}
    if note.file.is_symlink():  # removing would delete the file that it leads to
        raise SoulError("{path} is a link. Remove it by hand.", path=note.file)
    edits = in_the_index(
        note.store, partial(with_index_line, name=topic_name(note.store, note.file))
    )
    return edits | {note.file: partial(_require_unchanged, note)}


def rewording(note: Note, new: str) -> Edits:
    """Reword a note. Its description and index line follow, or they would go on saying the old."""
    if not note.is_topic:
        reason = note.item[len(fact_in(note.item)) :]
        return {note.file: partial(replace_line, old=note.item, new=new + reason)}
    name, title = (
        topic_name(note.store, note.file),
        re.sub(r"[][]", "", shortened(new, LONGEST_TITLE)),
    )
    line = f"[{title}]({quote(name) if ' ' in name else name})" + (
        "" if title == new else f" — {new}"
    )

    def in_index(text: str) -> str:
        is_named = any(one.name == name for one in index_lines(text))
        return with_index_line(text, name, line) if is_named else text

    return {note.file: partial(_reworded_topic, note, new)} | in_the_index(note.store, in_index)


def in_the_index(store: NoteStore, edit: FileEdit) -> Edits:
    return {store.folder / name: edit for name in store.lists}


def request(store: NoteStore, gone: Sequence[str], new: Sequence[str], now: float) -> Edits:
    """Write the request by which the agent keeps to an edit, if it takes requests."""
    if not store.requests:
        return {}
    lines = ["The user corrected your memories."]
    lines += (f"- Delete, and do not add again: {text}" for text in gone)
    lines += (f"- Add: {text}" for text in new)
    body = mask_secrets("\n".join(lines) + "\n")
    name = f"{time.strftime('%Y-%m-%dT%H-%M-%S', time.gmtime(now))}-correction-{short_id(body)}.md"
    return {store.folder / store.requests / name: lambda _: body}


def with_outlook(label: Message, store: NoteStore) -> Message:
    """Add to the news of an edit whether the agent will write the note again."""
    values = {"news": label, "agent": agent_name(store.agent)}
    if store.requests:
        return Message("{news} · {agent} is asked to keep to that", **values)
    if store.is_rewritten:
        return Message("{news} · {agent} may write it again from its past sessions", **values)
    return label


def _without_item(text: str, item: str) -> str:
    """Remove each item with these words, with the reason that follows it under the same heading."""
    outline, gone, heading = Outline(text), set[int](), None
    item_saying(outline, item)  # raises if it has gone
    is_going = False
    for block in outline.blocks:
        over = outline.heading_over(block.lines.start)
        is_its_reason = is_going and over == heading and block.text and not fact_in(block.text)
        is_going, heading = block.text == item or bool(is_its_reason), over
        gone.update(block.lines if is_going else ())
    return "\n".join(row for number, row in enumerate(text.split("\n")) if number not in gone)


def _reworded_topic(note: Note, new: str, text: str) -> str:
    _require_unchanged(note, text)
    outline = Outline(text)
    lines, start = list(outline.lines), outline.front_matter.stop
    if opening := opening_of(outline):
        rows = slice(opening.rows.start, opening.rows.stop)
        written = "\n".join(lines[rows])
        said = written if note.text in written else without_links(one_line(written))
        lines[rows] = [said.replace(note.text, new, 1) if note.text in said else new]
    elif note.text not in note.summaries or not start:
        lines[start:start] = [new, ""]
    description = f"description: {json.dumps(new, ensure_ascii=False)}"
    front = [DESCRIPTION.sub(lambda _: description, "\n".join(lines[:start]))] if start else []
    return "\n".join([*front, *lines[start:]]) + "\n" * text.endswith("\n")


def _require_unchanged(note: Note, text: str) -> None:
    """Raise if a topic says something else by now. As an edit, this deletes the file."""
    hook = next(reversed(note.summaries), "")
    if topic_note(note.store, note.file, text, hook, note.written_at).text != note.text:
        raise SoulError("{path} has changed since it was shown.", path=note.file)
