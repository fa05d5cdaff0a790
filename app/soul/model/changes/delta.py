"""What an edit changed in what a file says, apart from its formatting, and taking that back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from soul.model.base.fences import opening_fence
from soul.model.base.merge import merge
from soul.model.base.records import Record
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import wording
from soul.model.memory.line import LIKE, LIKE_IN_ITS_PLACE, MOST_COMPARISONS, likeness
from soul.model.memory.markdown.headings import setting_of
from soul.model.memory.markdown.outline import Outline, outline_of
from soul.model.memory.markdown.placing import LIST_MARKER


class Statement(NamedTuple):
    """A line of memory, or any other row with words in it: a heading, code, a table's row."""

    text: str
    rows: range
    heading: str = ""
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
        heading = over.title if (over := outline.heading_over(number)) else ""
        if block := blocks.get(number):
            rows = outline.own_lines(block)
            found.append(
                Statement(block.text, rows, heading, " › ".join(setting_of(outline, number)))
            )
            end = rows.stop
        elif re.search(r"[^\W_]", row) and not opening_fence(row.strip()):
            found.append(Statement(" ".join(row.split()), range(number, number + 1), heading))
    front = [one for one in found if is_note and one.rows.start in outline.front_matter]
    return [*found[len(front) :], *(one for one in front if _describes(one))]


def _describes(statement: Statement) -> bool:
    return statement.text.startswith("description:")


def key_of(text: str) -> str:
    """What is left of a statement however it is formatted."""
    return wording(re.sub(r"^[#>\s]+|\|| #+$", " ", text))


@lru_cache(maxsize=64)
def keys_in(text: str) -> Counter[str]:
    """Count the keys under which a delta may name what a text says."""
    said = [name for one in statements_of(text) for name in {one.text, one.in_full}]
    is_clean = mask_secrets(text) == text
    return Counter(key_of(name if is_clean else mask_secrets(name)) for name in said)


class Delta(Record, frozen=True):
    """The statements that came and went, masked."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()

    @classmethod
    def between(cls, before: str, after: str, *, is_note: bool = False) -> "Delta":
        old, new = (statements_of(text, is_note=is_note) for text in (before, after))
        if is_note and not (old and new):  # its description only repeats it
            old, new = (
                [s for s in side if s is side[0] or not _describes(s)] for side in (old, new)
            )
        delta = cls.net([one.text for one in new], [one.text for one in old])
        if " ".join(map(key_of, delta.added)) == " ".join(map(key_of, delta.removed)):  # rewrapped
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

    def holds_in(self, text: str, before: str) -> bool:
        """Whether any of it is in force in a text, of which `before` was the start."""
        now, then = keys_in(text), keys_in(before)
        is_added = any(now[key] > then[key] for key in map(key_of, self.added))
        return is_added or any(now[key] < then[key] for key in map(key_of, self.removed))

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
    came, went = _unmatched(new, old), _unmatched(old, new)
    successors = Delta(*(tuple(one.text for one in side) for side in (came, went))).rewordings()
    predecessors = {successor: gone for gone, successor in successors.items()}
    for added in came:
        now = _replaced(now, added, predecessors.get(added.text, ""))
    for gone in (one for one in went if one.text not in successors):
        now = _put_back(now, before, gone)
    return now


def _unmatched(ours: Sequence[Statement], theirs: Sequence[Statement]) -> list[Statement]:
    """Keep those of `ours` that the others lack. Twins are told apart by their headings."""
    spare = Counter(key_of(one.text) for one in ours) - Counter(key_of(one.text) for one in theirs)
    placed = Counter((key_of(one.text), one.heading) for one in theirs)
    found = []
    for one in ours:
        placed[(key := key_of(one.text)), one.heading] -= 1
        if placed[key, one.heading] < 0 and spare[key]:
            spare[key] -= 1
            found.append(one)
    return found


def _found_again(wanted: Statement, text: str) -> Statement | None:
    """Find a statement under its heading, or else anywhere if it has no twin."""
    twins = [one for one in statements_of(text) if key_of(one.text) == key_of(wanted.text)]
    placed = [one for one in twins if one.heading == wanted.heading]
    return next(reversed(placed or (twins if len(twins) == 1 else [])), None)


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


def _replaced(text: str, old: Statement, new: str) -> str:
    """Put other words, or nothing, in the place of a statement that may be gone."""
    if (found := _found_again(old, text)) is None:
        return text
    rows = text.split("\n")
    first = rows[found.rows.start]
    marker = LIST_MARKER.match(first) if not found.text.startswith(first.strip()) else None
    start = marker[0] if marker else first.removesuffix(first.lstrip())
    rows[found.rows.start : found.rows.stop] = [start + new] if new else []
    return "\n".join(rows)


def _put_back(text: str, before: str, gone: Statement) -> str:
    """Restore a removed statement after the nearest one before it that is still there."""
    if keys_in(text)[key_of(gone.text)] >= keys_in(before)[key_of(gone.text)] > 0:
        return text
    earlier = [one for one in statements_of(before) if one.rows.start < gone.rows.start]
    anchor = next(filter(None, (_found_again(one, text) for one in reversed(earlier))), None)
    rows, start = text.split("\n"), anchor.rows.stop if anchor else Outline(text).front_matter.stop
    blank = [""] if earlier and earlier[-1].rows.stop < gone.rows.start else []
    rows[start:start] = blank + before.split("\n")[gone.rows.start : gone.rows.stop]
    return "\n".join(rows)
