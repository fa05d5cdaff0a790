"""What an edit changed in what a file says, apart from its formatting, and taking that back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from soul.model.base.fences import opening_fence
from soul.model.base.merge import merge
from soul.model.base.messages import SoulError
from soul.model.base.records import Record
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import wording
from soul.model.memory.line import LIKE, LIKE_IN_ITS_PLACE, MOST_COMPARISONS, likeness
from soul.model.memory.markdown import insertion
from soul.model.memory.markdown.headings import setting_of
from soul.model.memory.markdown.outline import Outline, outline_of


class Statement(NamedTuple):
    """A line of memory, or any other row with words in it: a heading, code, a table's row."""

    text: str
    rows: range
    setting: str = ""  # the headings and lead-ins that limit or reverse it

    @property
    def in_full(self) -> str:
        return f"{self.setting} › {self.text}" if self.setting else self.text


@lru_cache(maxsize=64)
def statements_of(text: str, *, is_note: bool = False) -> Sequence[Statement]:
    """Parse a text's statements. Of a note's front matter only the description counts, and last."""
    outline = outline_of(text)
    blocks = {block.lines.start: block for block in outline.blocks if block.text}
    found, end = [], 0
    for number, row in enumerate(outline.lines):
        if number < end:
            continue
        if block := blocks.get(number):
            rows = outline.own_lines(block)
            found.append(Statement(block.text, rows, " › ".join(setting_of(outline, number))))
            end = rows.stop
        elif re.search(r"[^\W_]", row) and not opening_fence(row.strip()):
            found.append(Statement(" ".join(row.split()), range(number, number + 1)))
    front = [one for one in found if is_note and one.rows.start in outline.front_matter]
    return [*found[len(front) :], *(one for one in front if one.text.startswith("description:"))]


def key_of(text: str) -> str:
    """What is left of a statement however it is formatted."""
    return wording(re.sub(r"^[#>\s]+|\|", " ", text))


def keys_in(text: str) -> set[str]:
    """The keys under which a delta may name what a text says."""
    said = {name for one in statements_of(text) for name in (one.text, one.in_full)}
    return {key_of(name) for name in said | set(mask_secrets("\n".join(said)).split("\n"))}


class Delta(Record, frozen=True):
    """The statements that came and went, masked."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()

    @classmethod
    def between(cls, before: str, after: str, *, is_note: bool = False) -> "Delta":
        old, new = (statements_of(text, is_note=is_note) for text in (before, after))
        delta = cls.net([one.text for one in new], [one.text for one in old])
        if key_of(" ".join(delta.added)) == key_of(" ".join(delta.removed)):  # only wrapped anew
            delta = cls()
        added, removed = zip(*moved, strict=True) if (moved := _moved(old, new)) else ((), ())
        return cls(
            tuple(map(mask_secrets, (*delta.added, *added))),
            tuple(map(mask_secrets, (*delta.removed, *removed))),
        )

    @classmethod
    def net(cls, added: Sequence[str], removed: Sequence[str]) -> "Delta":
        """Make a delta without the statements that both came and went."""
        return cls(tuple(_beyond(added, removed)), tuple(_beyond(removed, added)))

    @classmethod
    def total(cls, deltas: Sequence["Delta"]) -> "Delta":
        added = [text for delta in deltas for text in delta.added]
        return cls.net(added, [text for delta in deltas for text in delta.removed])

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)

    def holds_in(self, keys: set[str]) -> bool:
        """Whether any of it is in force in a text with these keys."""
        is_added = any(key_of(text) in keys for text in self.added)
        return is_added or any(key_of(text) not in keys for text in self.removed)

    def rewordings(self) -> dict[str, str]:
        """Pair each removed statement with the added one that took its place, if one did."""
        comparisons, pairs = len(self.added) * len(self.removed), dict[str, str]()
        if comparisons > MOST_COMPARISONS:
            return pairs
        scored = ((likeness(old, new), old, new) for old in self.removed for new in self.added)
        least = LIKE_IN_ITS_PLACE if comparisons == 1 else LIKE
        for _, old, new in sorted((one for one in scored if one[0] >= least), reverse=True):
            if old not in pairs and new not in pairs.values():
                pairs[old] = new
        return pairs


def taken_back(before: str, after: str, now: str) -> str:
    """Undo the edit from `before` to `after` in a text that may have been edited since."""
    merged = merge(after, before, now)
    if not merged.conflicts:
        return merged.text
    # The rows have moved or been formatted anew, so go by the statements.
    old, new = statements_of(before), statements_of(after)
    delta = Delta.net([one.text for one in new], [one.text for one in old])
    successors, text = delta.rewordings(), now
    for gone, successor in successors.items():
        text = _replaced(text, successor, gone)
    for added in (one for one in delta.added if one not in successors.values()):
        text = _replaced(text, added, "")
    for gone in (one for one in delta.removed if one not in successors):
        text = _put_back(text, before, gone)
    return text


def _beyond(texts: Iterable[str], others: Iterable[str]) -> Iterator[str]:
    spare = Counter(map(key_of, others))
    for text in texts:
        spare[key := key_of(text)] -= 1
        if spare[key] < 0:
            yield text


def _moved(old: Sequence[Statement], new: Sequence[Statement]) -> list[tuple[str, str]]:
    """Find the lines that another heading or lead-in now governs, each as it is and as it was."""
    before, after = ({key_of(one.text): one for one in side} for side in (old, new))
    counts = Counter(key_of(one.text) for one in (*old, *new))
    lasting = {key_of(part) for part in ("", *(before.keys() & after.keys()))}
    return [
        (now.in_full, then.in_full)
        for key, now in after.items()
        if counts[key] == 2
        and (then := before.get(key))
        and key_of(then.setting) != key_of(now.setting)
        and all(key_of(part) in lasting for one in (now, then) for part in one.setting.split(" › "))
    ]


def _replaced(text: str, old: str, new: str) -> str:
    """Put another statement, or nothing, in the place of one that may be gone."""
    found = next((one for one in statements_of(text) if key_of(one.text) == key_of(old)), None)
    if found is None:
        return text
    with suppress(SoulError):  # it is a row, and no line
        if new:
            return insertion.replace_line(text, found.text, new)
    rows = text.split("\n")
    indent = rows[found.rows.start].removesuffix(rows[found.rows.start].lstrip())
    rows[found.rows.start : found.rows.stop] = [indent + new] if new else []
    return "\n".join(rows)


def _put_back(text: str, before: str, gone: str) -> str:
    """Restore a removed statement after the nearest one before it that is still there."""
    present, earlier = {key_of(one.text): one for one in statements_of(text)}, statements_of(before)
    if key_of(gone) in present:
        return text
    at = next(number for number, one in enumerate(earlier) if one.text == gone)
    anchors = (present.get(key_of(one.text)) for one in reversed(earlier[:at]))
    anchor, rows = next(filter(None, anchors), None), text.split("\n")
    start = anchor.rows.stop if anchor else Outline(text).front_matter.stop
    old_rows = before.split("\n")
    first = earlier[at - 1].rows.stop if at else earlier[at].rows.start
    blank = [""] * (first < earlier[at].rows.start)
    rows[start:start] = blank + old_rows[earlier[at].rows.start : earlier[at].rows.stop]
    return "\n".join(rows)
