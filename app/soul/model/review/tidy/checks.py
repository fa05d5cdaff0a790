"""Holds one proposed edit against the files, and against what no edit may do."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from soul.model.base.fences import opening_fence
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import SoulError
from soul.model.base.secrets.evidence import MASK
from soul.model.inbox.kinds import EditAction
from soul.model.memory.destinations import Destination
from soul.model.memory.links import anchors_in
from soul.model.memory.markdown.sections import sections_of
from soul.model.memory.passages import Passage, masked_rows, rewritten
from soul.model.review.messages import CUT
from soul.model.review.tidy.proposals import ProposedEdit, ProposedPlace

MOST_LINES = 60  # that one edit other than a move may replace or add
SMALL_FILE = 6  # lines, all of which one edit may be about
COPIED_WORDS = 4  # in a row


class Reviewed(NamedTuple):
    """A memory file in a review."""

    name: str  # as the model knows it
    path: Path
    key: str  # as a passage names it
    text: str
    destination: Destination | None  # None for an agent's note
    is_shared: bool  # with the team


def passages_of(edit: ProposedEdit, files: Mapping[str, Reviewed]) -> list[Passage]:
    """Find an edit's passages and what becomes of them. Raises with the reason to refuse it."""
    action, count = edit.action, len(edit.places)
    if count < (2 if action in ("merge", "conflict") else 1):
        raise SoulError("The action {action} needs more places.", action=action)
    if count > 1 and action in ("move", "guard"):
        raise SoulError("The action {action} takes one place.", action=action)
    passages = [_passage(place, action, files) for place in edit.places]
    if any(overlap(one, other) for one, other in combinations(passages, 2)):
        raise SoulError("Its places overlap.")
    changed = [passage for passage in passages if passage.new is not None]
    if action == "merge" and all(passage.new == "" for passage in passages):
        raise SoulError("A merge needs new for the place that stays.")
    if action in ("remove", "reword", "merge"):
        if not changed:
            raise SoulError("It changes nothing.")
        _require_itemised(changed, files)
        _require_fair(passages, action, files)
    return passages


def overlap(one: Passage, other: Passage) -> bool:
    return one.file == other.file and one.first <= other.last and other.first <= one.last


def require_no_links_across(moved: Passage, text: str) -> None:
    """Raise if moving a passage out of a file would part a link from the heading that it names."""
    rest = rewritten(text, [(range(moved.first - 1, moved.last), "")])
    for here, there in ((moved.old, rest), (rest, moved.old)):
        if broken := anchors_in(here) & {section.anchor for section in sections_of(there)}:
            raise SoulError("The move would break the link to #{anchor}.", anchor=min(broken))


def _passage(place: ProposedPlace, action: EditAction, files: Mapping[str, Reviewed]) -> Passage:
    if (file := files.get(place.file)) is None:
        raise SoulError("{file} is not a file of this review.", file=place.file[:200])
    rows, lines = range(place.first - 1, place.last), masked_rows(file.text)
    held = (
        _rows("\n".join(lines[rows.start : rows.stop]))
        if 0 <= rows.start < rows.stop <= len(lines)
        else []
    )
    given = _rows(place.old)
    if action == "move" and CUT in given[1:-1]:
        head, tail = given[: given.index(CUT)], given[given.index(CUT) + 1 :]
        given = [*head, *held[len(head) : -len(tail)], *tail]
    if not held or given != held:
        raise SoulError(
            "Lines {first} to {last} of {file} are not that text. Copy them exactly.",
            first=place.first,
            last=place.last,
            file=file.name,
        )
    written = [at for at in rows if lines[at].strip()]
    passage = Passage.of(
        file.key, file.text, range(written[0], written[-1] + 1), _new(place, action)
    )
    if _fences(passage.old) % 2 != _fences(passage.new or "") % 2 and action not in (
        "conflict",
        "guard",
    ):
        raise SoulError("It would cut a code block in two.")
    return (
        Passage.of(file.key, file.text, range(written[0], written[-1] + 1), None)
        if passage.new == passage.old
        else passage
    )


def _new(place: ProposedPlace, action: EditAction) -> str | None:
    new = None if place.new is None else remove_hidden(place.new).replace("\r", "").strip("\n")
    if action in ("move", "conflict", "guard"):
        if new and action == "move" and _rows(new) != _rows(place.old):
            raise SoulError("A move keeps the words, so it takes no new.")
        return None
    if action == "remove" and new:
        raise SoulError("To put other words there, use reword.")
    if action == "reword" and new is None:
        raise SoulError("A rewording needs new.")
    if new and MASK in new and _rows(new) != _rows(place.old):
        raise SoulError("Its new text has a secret, or the mark that hides one.")
    return new or ""


def _require_itemised(changed: Sequence[Passage], files: Mapping[str, Reviewed]) -> None:
    for file in files.values():
        own = [passage for passage in changed if passage.file == file.key]
        old, new = (
            sum(len(_rows(text or "")) for text in texts)
            for texts in ([p.old for p in own], [p.new for p in own])
        )
        size = len(_rows(file.text))
        is_most = file.destination and size > SMALL_FILE and 2 * old > size
        if max(old, new) > MOST_LINES or is_most:
            raise SoulError("It rewrites too much of {file}. Give smaller edits.", file=file.name)


def _require_fair(
    passages: Sequence[Passage], action: EditAction, files: Mapping[str, Reviewed]
) -> None:
    """Raise if a team's file would get private text, or anybody would lose a line by a merge."""
    by_key = {file.key: file for file in files.values()}
    shared = "\n".join(file.text for file in files.values() if file.is_shared)
    private = _phrases("\n".join(file.text for file in files.values() if not file.is_shared))
    involves_private = any(not by_key[passage.file].is_shared for passage in passages)
    for passage in (p for p in passages if p.new is not None and by_key[p.file].is_shared):
        if involves_private or (_phrases(passage.new or "") & private) - _phrases(shared):
            raise SoulError("A team's file is not changed by what a personal file or a note says.")
        rest = shared.replace(passage.old, "", 1)
        if (
            not passage.new
            and (own := _phrases(passage.old))
            and own <= private
            and not own <= _phrases(rest)
        ):
            raise SoulError("The team still needs a line that the user also has elsewhere.")
    kept = [by_key[passage.file] for passage in passages if passage.new != ""]
    for file in (by_key[p.file] for p in passages if p.new == "" and action == "merge"):
        if not any(_serves(other, file) for other in kept):
            raise SoulError(
                "Not all who get {file} would get the place that stays.", file=file.name
            )


def _serves(kept: Reviewed, dropped: Reviewed) -> bool:
    if kept.destination and dropped.destination:
        return kept.destination.outranks(dropped.destination)
    return dropped.destination is None and bool(
        kept.destination or kept.path.parent == dropped.path.parent
    )


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Each few words in a row, or a shorter line whole."""
    found = set()
    for row in text.casefold().split("\n"):
        words = re.findall(r"[\u3040-\u9fff]{1,2}|[^\W_]+", row) if not row.startswith("#") else []
        starts = range(max(1, len(words) - COPIED_WORDS + 1)) if len(words) > 1 else ()
        found |= {tuple(words[at : at + COPIED_WORDS]) for at in starts}
    return found


def _rows(text: str) -> list[str]:
    return [row.rstrip() for row in text.split("\n") if row.strip()]


def _fences(text: str) -> int:
    return sum(bool(opening_fence(row.strip())) for row in text.split("\n"))
