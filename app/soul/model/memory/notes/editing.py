"""The edits that remove or reword a note, with its line in the index."""

import json
import re
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from soul.model.agents.instructions import NoteStore
from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message, SoulError
from soul.model.base.text import short_id, shortened
from soul.model.memory.markdown.insertion import item_saying, replace_line
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.notes.reading import (
    INDEX_LINE,
    Note,
    fact_in,
    index_lines,
    items_led_by,
    opening_of,
    topic_note,
    without_links,
)
from soul.model.storage.files.files import FileEdit

LONGEST_TITLE = 60
DESCRIPTION = re.compile(r"(?m)^description:.*(?:\n[ \t]+.*)*")

Edits = dict[Path, FileEdit]


def removal(note: Note) -> Edits:
    if not note.is_topic:
        return {note.file: partial(_without_item, item=note.item)}

    def delete(text: str) -> None:
        _require_unchanged(note, text)

    return {
        **in_the_index(note.store, partial(with_index_line, name=note.file.name)),
        note.file: delete,
    }


def rewording(note: Note, new: str) -> Edits:
    """Reword a note. Its description and index line follow, or they would go on saying the old."""
    if not note.is_topic:
        reason = note.item[len(fact_in(note.item)) :]
        return {note.file: partial(replace_line, old=note.item, new=new + reason)}
    edits: Edits = {note.file: partial(_reworded_topic, note, new)}
    if note.item:
        linked = INDEX_LINE.match(note.item)
        title = re.sub(r"[][]", "", shortened(new, LONGEST_TITLE))
        line = f"[{title}]({linked['file'] if linked else note.file.name})"
        line += "" if title == new else f" — {new}"
        edits |= in_the_index(note.store, partial(with_index_line, name=note.file.name, line=line))
    return edits


def in_the_index(store: NoteStore, edit: FileEdit) -> Edits:
    return {store.folder / name: edit for name in store.lists}


def with_index_line(text: str, name: str, line: str = "") -> str:
    """Make `line` the index's line for a topic file, or with none take that out."""
    own = [item for _, item in index_lines(Outline(text), [name])]
    if line and own:
        return replace_line(text, own[0].text, line)
    if line:
        return text + "\n" * (not text.endswith("\n") and bool(text)) + f"- {line}\n"
    return _without_rows(text, [row for item in own for row in item.lines])


def request(store: NoteStore, gone: Sequence[str], new: Sequence[str], now: float) -> Edits:
    """Write the request by which the agent keeps to an edit, if it takes requests."""
    if not store.requests:
        return {}
    lines = ["The user corrected your memories."]
    lines += (f"- Delete, and do not add again: {text}" for text in gone)
    lines += (f"- Add: {text}" for text in new)
    body = "\n".join(lines) + "\n"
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
    outline = Outline(text)
    block = item_saying(outline, item)
    rows = list(block.lines)
    for following in outline.blocks[outline.blocks.index(block) + 1 :]:
        if fact_in(following.text) and following.lines.start not in rows:
            break
        rows += following.lines  # its reason
    return _without_rows(text, rows)


def _without_rows(text: str, rows: Sequence[int]) -> str:
    return "\n".join(row for number, row in enumerate(text.split("\n")) if number not in rows)


def _reworded_topic(note: Note, new: str, text: str) -> str:
    _require_unchanged(note, text)
    outline = Outline(text)
    lines, opening = list(outline.lines), opening_of(outline)
    if opening and note.text in (said := without_links(opening.text)):
        rows = outline.own_lines(opening)
        written = "\n".join(lines[rows.start : rows.stop])
        said = written if note.text in written else said
        lines[rows.start : rows.stop] = [said.replace(note.text, new, 1)]
    elif opening and note.text not in note.summaries:  # a lead-in and its items
        last = max(block.lines.stop for block in (opening, *items_led_by(opening, outline)))
        lines[opening.lines.start : last] = [new]
    elif not opening:
        lines[outline.front_matter.stop : outline.front_matter.stop] = ["", new]
    front, body = lines[: outline.front_matter.stop], lines[outline.front_matter.stop :]
    description = f"description: {json.dumps(new, ensure_ascii=False)}"
    front = [DESCRIPTION.sub(lambda _: description, "\n".join(front))] if front else []
    return "\n".join([*front, *body]) + "\n" * text.endswith("\n")


def _require_unchanged(note: Note, text: str) -> None:
    if topic_note(note.store, note.file, text, note.item, note.written_at).text != note.text:
        raise SoulError("{path} has changed since it was shown.", path=note.file)
