"""Finds the turn that made an edit: by what its tools wrote, or else by when they did."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

from soul.model.agents.registry import SPECS
from soul.model.base.merge import Hunk, hunks
from soul.model.base.paths import real_path
from soul.model.changes.edits import STASH, Author, Step
from soul.model.guards.shell_files import files_written_by, may_write
from soul.model.history.history import read_again
from soul.model.history.records import TurnRecord

# A file that was written further from a turn than this has had another writer.
EARLY_SECONDS, LATE_SECONDS = 120, 15 * 60
NEWLINE = "\\n"  # as a script writes one


class Writer:
    """A turn, as one that may have written a file."""

    def __init__(self, record: TurnRecord, file: Path, home: Path) -> None:
        self.turn = turn = record.turn
        self.author = Author("agent", record.agent, turn.session, turn.id)
        self._record = record
        self._file = file
        self._home = home
        self._names = {file.name, real_path(file).name}
        self._commands = [c for c in turn.commands if c not in turn.not_run and self._is_named(c)]

    @cached_property
    def is_sure(self) -> bool:
        """Whether a tool or a command of the turn wrote the file."""
        return self._is_among(self.turn.files) or any(map(self._writes, self._commands))

    @property
    def is_possible(self) -> bool:
        return self.is_sure or any(may_write(c, self._file.name) for c in self._commands)

    def was_running(self, moment: float) -> bool:
        return self.turn.started - EARLY_SECONDS < moment < self.turn.ended + LATE_SECONDS

    def has_part_in(self, step: Step) -> bool:
        old, new = (text.split("\n") for text in step[:2])
        return any(_explains(self, old, piece, step) for piece in _pieces(old, new))

    def has_written(self, text: str) -> bool:
        return _occurs(text, self._texts[1])

    def has_replaced(self, text: str) -> bool:
        return _occurs(text, self._texts[0])

    def has_removed(self, row: str) -> bool:
        """Whether a call dropped the row. A script may name it by a few of its words."""
        words, (old, new, scripts) = _words(row).split(), self._texts
        is_named = any(_occurs(f"{one} {other}", scripts) for one, other in pairwise(words))
        return is_named or (_occurs(row, old) and (_occurs(row, scripts) or not _occurs(row, new)))

    @cached_property
    def _texts(self) -> tuple[str, str, str]:
        """The words that its calls on the file replaced, those they wrote, and its scripts'."""
        calls = read_again(self._record).inputs if self._record.agent in SPECS else []
        edits = [
            (w.old or "", w.new) for one in calls for w in one.writes if self._is_among([w.path])
        ]
        named = [one.command for one in calls if self._is_named(one.command)]
        own = (
            s for s in named or self._commands if self._writes(s) or may_write(s, self._file.name)
        )
        scripts = " ".join(own).replace(NEWLINE, " ")
        old, new = (" ".join([*(texts[side] for texts in edits), scripts]) for side in (0, 1))
        return f" {_words(old)} ", f" {_words(new)} ", f" {_words(scripts)} "

    def _is_named(self, command: str) -> bool:
        return any(name in command for name in self._names)

    def _writes(self, command: str) -> bool:
        written = files_written_by(command, self.turn.cwd, str(self._home))
        return self._is_among(use.path for use in written)

    def _is_among(self, files: Iterable[str]) -> bool:
        # A link may have another name, and its target is Markdown too.
        alike = (
            f for f in files if f.endswith((self._file.suffix, *self._names)) and "\0" not in f
        )
        return real_path(self._file) in {real_path(Path(file)) for file in alike}


def by_author(step: Step, writers: Sequence[Writer], likely: Author | None) -> Iterator[Step]:
    """Part a step into one for each author. `writers` are the newest first.

    The `likely` author gets what no call explains.
    """
    old = step.before.split("\n")
    otherwise = likely if likely and step.author != STASH else step.author
    pieces = list(_pieces(old, step.after.split("\n")))
    found = (next((w for w in writers if _explains(w, old, piece, step)), None) for piece in pieces)
    authors = [writer.author if writer else otherwise for writer in found]
    worded = [n for n, (a, b, rows) in enumerate(pieces) if _words(" ".join([*old[a:b], *rows]))]
    for number in set(range(len(pieces))).difference(worded) if worded else ():
        authors[number] = authors[min(worded, key=lambda other: abs(other - number))]
    text, done = step.before, list[Author]()
    for author in dict.fromkeys([otherwise, *(writer.author for writer in reversed(writers))]):
        done.append(author)
        rows = list(old)
        for piece, by in zip(reversed(pieces), reversed(authors), strict=True):
            if by in done:
                rows[piece.start : piece.end] = piece.lines
        if author in authors:
            yield Step(text, text := "\n".join(rows), author)


def _pieces(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """Yield the differences row by row, since neighbouring rows may have different authors."""
    for start, end, rows in hunks(old, new):
        common = min(end - start, len(rows))
        yield from (Hunk(start + n, start + n + 1, [rows[n]]) for n in range(common))
        yield from (Hunk(n, n + 1, []) for n in range(start + common, end))
        yield from (Hunk(end, end, [row]) for row in rows[common:])


def _explains(writer: Writer, old: Sequence[str], piece: Hunk, step: Step) -> bool:
    """Whether the turn wrote the row, or each part of it that changed."""
    before, after = " ".join(old[piece.start : piece.end]), " ".join(piece.lines)
    if not _words(after):
        return writer.has_removed(before) or writer.has_written(step.after)
    if (
        writer.has_written(after)
        and (writer.is_sure or not before)
        and not writer.has_written(before)
    ):
        return True
    was, now = _words(before).split(), _words(after).split()
    found = []
    for tag, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        # One word proves nothing: it needs the word that it replaced, or a neighbour.
        if tag == "replace":
            found.append(
                writer.has_replaced(" ".join(was[a:b])) and writer.has_written(" ".join(now[c:d]))
            )
        elif tag == "delete":
            found.append(any(map(writer.has_replaced, _with_neighbours(was, a, b))))
        elif tag == "insert":
            found.append(any(map(writer.has_written, _with_neighbours(now, c, d))))
    return bool(found) and all(found)


def _with_neighbours(words: Sequence[str], start: int, end: int) -> list[str]:
    spans = [(start - 1, end)] * (start > 0) + [(start, end + 1)] * (end < len(words))
    return [" ".join(words[a:b]) for a, b in spans]


def _occurs(text: str, among: str) -> bool:
    return bool(words := _words(text)) and f" {words} " in among


@lru_cache(maxsize=64)
def _words(text: str) -> str:
    """Reduce a text to its words, which neither quoting nor a formatter changes."""
    return " ".join(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text))
