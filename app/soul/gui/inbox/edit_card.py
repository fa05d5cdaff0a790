"""What the card of an edit from tidying says and offers, in words."""

import re
from collections.abc import Iterator
from pathlib import Path

from soul.gui.inbox.card import Act, Badge, Card, Headline
from soul.gui.kit.language import counted, number, say, tr
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.merge import hunks
from soul.model.base.text import one_line
from soul.model.guards.guards import describe
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import MemoryEdit
from soul.model.memory.passages import Passage


def edit_headline(reason: str, edit: MemoryEdit) -> Headline:
    return Headline(reveal_hidden(reason), tuple(_badge(edit))[:1])


def describe_edit(choice: Acceptance, edit: MemoryEdit, *, dismissed: bool) -> Card:
    """Describe an edit with all the lines that it changes, as nothing is accepted unseen."""
    differences = [
        _difference(place, choice.text if place == edit.own_words else place.new, edit)
        for place in edit.places
        if place.new is not None
    ]
    return Card(
        edit_headline(choice.candidate.content, edit),
        ((tr("Restore"), Act.RESTORE),) if dismissed else _buttons(edit),
        removed=tuple(_shown(row) for rows, _ in differences for row in rows),
        added=tuple(_shown(row) for _, rows in differences for row in rows),
        preceding=reveal_hidden("\u2028".join(_remarks(edit))),
        facts=reveal_hidden(edit.reviewer),
        link=reveal_hidden(_where(edit.main_place)),
    )


def as_saving(tokens: int) -> str:
    return f"−{number(tokens)}"


def _badge(edit: MemoryEdit) -> Iterator[Badge]:
    """Yield what there is to say, the most telling first."""
    if edit.action == "conflict":
        yield Badge(tr("Conflicts"), tone="warning")
    if edit.slips:
        yield Badge(counted("{count} slip", "{count} slips", edit.slips), tone="warning")
    if edit.checked and edit.action != "move":
        yield Badge(tr("Checked"), tone="muted")
    if edit.tokens_saved > 0:
        yield Badge(as_saving(edit.tokens_saved), tone="good")


def _difference(place: Passage, new: str | None, edit: MemoryEdit) -> tuple[list[str], list[str]]:
    before, after = (
        [row for row in text.split("\n") if row.strip()] for text in (place.old, new or "")
    )
    if edit.action == "move":
        return [f"{before[0]} …"], after
    found = hunks(before, after)
    removed = [row for start, end, _ in found for row in before[start:end]]
    return removed, [row for _, _, added in found for row in added]


def _remarks(edit: MemoryEdit) -> Iterator[str]:
    if edit.action == "move":
        yield tr("The lines move to {file}, word for word.", file=edit.target)
    yield from (
        _where(place) for place in edit.places if place.new is not None and place != edit.main_place
    )
    for place in (place for place in edit.places if place.new is None):
        words = {"where": _where(place), "text": one_line(_shown(place.old))}
        is_kept = edit.changes_text
        yield tr("Kept in {where}: {text}", **words) if is_kept else tr("{where}: {text}", **words)
    if edit.guard:
        yield say(describe(edit.guard))
    yield from (tr("Checked: {fact}", fact=fact) for fact in edit.checked)
    if edit.tokens_saved > 0:
        yield counted("Saves {count} token", "Saves {count} tokens", edit.tokens_saved)


def _shown(rows: str) -> str:
    return reveal_hidden(re.sub(r"(?m)^( *)[-*+] ", r"\1• ", rows))


def _where(place: Passage) -> str:
    lines = f"{place.first}–{place.last}" if place.last > place.first else str(place.first)
    return f"{Path(place.file).name}:{lines}"


def _buttons(edit: MemoryEdit) -> tuple[tuple[str, Act], ...]:
    dismiss = (tr("Dismiss"), Act.DISMISS)
    if edit.action == "conflict":
        return (tr("Open"), Act.OPEN), dismiss
    if edit.guard:
        return (tr("Guard this rule"), Act.GUARD), dismiss
    reword = [(tr("Edit"), Act.EDIT)] if edit.own_words else []
    return (tr("Accept"), Act.ACCEPT), dismiss, *reword
