"""Tells what git did to a file, by switching, stashing or pulling, from what somebody edited."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from soul.model.base.git_files import own_git_folder
from soul.model.base.merge import hunks, merge
from soul.model.base.paths import exists, modified_at, real_path, repository_folders
from soul.model.changes.edits import STASH, UNKNOWN, Author, Step
from soul.model.changes.watch import GitMark
from soul.model.projects.git import ask_git
from soul.model.storage.files.text_file import TextFile

MOST_MOVES, MOST_STASHES = 500, 10
UNDER_WAY = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")
STALE_LOCK_SECONDS = 60
# By how git's reflog begins. A rebase's entries count as one move, which ends where it finishes.
CHANGES_NOTHING = ("checkout", "rebase", "Branch", "commit (initial)")
MID_REBASE = re.compile(r"(?:pull|rebase)[^:]*\((?!finish|abort)\w+\):")
LOG_OPTIONS = ("--no-show-signature", "--no-patch")  # a stranger's settings could run a program


class GitMove(NamedTuple):
    old: str
    new: str
    action: str


class GitHistory:
    """What git has done in a checkout since a mark."""

    def __init__(self, root: Path, since: GitMark | None) -> None:
        self._top = repository_folders(root)[0]
        self.folder = own_git_folder(self._top)
        self._since = since

    @property
    def is_busy(self) -> bool:
        """Whether git is in the middle of something, so that the files are not yet its result."""
        if not (git := self.folder):
            return False
        is_locked = time.time() - modified_at(git / "index.lock") < STALE_LOCK_SECONDS
        is_unborn = bool(self._since and self._since.entries and not self._reflog)
        return is_locked or is_unborn or any(exists(git / name) for name in UNDER_WAY)

    @property
    def has_conflicts(self) -> bool:
        return bool(ask_git(self._top, "ls-files", "--unmerged"))

    @cached_property
    def mark(self) -> GitMark:
        stashes = self._log("-g", f"-{MOST_STASHES}", "--format=%H", "refs/stash")
        return GitMark(next(iter(self._reflog), ""), len(self._reflog), tuple(stashes))

    def replay(self, file: Path, was_seen: Callable[[str], bool]) -> "Replay":
        """Prepare to go over the moves for one file. `was_seen` knows the texts that it has had."""
        real = real_path(file)
        name = real.relative_to(self._top).as_posix() if real.is_relative_to(self._top) else ""
        earlier = self._since.stashes if self._since else self.mark.stashes
        stashes = {one: one not in earlier for one in (*earlier, *self.mark.stashes)}
        if not name or "\n" in name or not (self._moves or stashes):
            return Replay([], {}, {}, was_seen, lambda _: UNKNOWN)
        commits = [commit for move in self._moves for commit in move[:2]]
        commits += (stash + parent for stash in stashes for parent in ("", "^1", "^3"))
        texts = self._texts(file, name, [*dict.fromkeys(commits)])
        return Replay(self._moves, stashes, texts, was_seen, lambda move: self._author(move, name))

    @cached_property
    def _reflog(self) -> list[str]:
        return self._log("-g", "--date=raw", "--format=%H%x09%gd%x09%gs", "HEAD")

    @cached_property
    def _moves(self) -> list[GitMove]:
        since, entries = self._since, self._reflog
        if not (since and since.newest in entries):
            return []
        count = len(entries) - since.entries  # unless old entries have expired meanwhile
        if not (0 <= count < len(entries) and entries[count] == since.newest):
            count = entries.index(since.newest)
        moves, old = [], entries[min(count, MOST_MOVES)].partition("\t")[0]
        for entry in reversed(entries[: min(count, MOST_MOVES)]):
            new, _, action = entry.split("\t", 2)
            if not MID_REBASE.match(action):
                moves.append(GitMove(old, new, action))
                old = new
        return moves

    def _texts(self, file: Path, name: str, commits: Sequence[str]) -> dict[str, str]:
        """Read the file as it is in each commit that has it."""
        questions = "".join(f"{commit}:{name}\n" for commit in commits)
        answers = ask_git(self._top, "cat-file", "--batch-check", questions=questions) or ""
        found = (re.fullmatch(r"(\w+) blob \d+", answer) for answer in answers.splitlines())
        blobs = {commit: blob[1] for commit, blob in zip(commits, found, strict=False) if blob}
        raws = {one: ask_git(self._top, "cat-file", "blob", one) or "" for one in {*blobs.values()}}
        texts = {blob: TextFile.decode(file, os.fsencode(raw)).text for blob, raw in raws.items()}
        return {commit: texts[blob] for commit, blob in blobs.items()}

    def _author(self, move: GitMove, name: str) -> Author:
        """Name the newest commit that the move brought to the file."""
        brought = ("--right-only", "--cherry-pick", "--no-merges", f"{move.old}...{move.new}")
        for row in self._log("-1", "--format=%H%x09%an", *brought, "--", f":(literal){name}"):
            commit, _, author = row.partition("\t")
            return Author("commit", commit=commit, author=author)
        return UNKNOWN

    def _log(self, *arguments: str) -> list[str]:
        ending = () if "--" in arguments else ("--",)
        log = self.folder and ask_git(self._top, "log", *LOG_OPTIONS, *arguments, *ending)
        return os.fsencode(log or "").decode(errors="replace").split("\n")[:-1]


class Replay:
    """Does to a file's earlier text what git did, to see what is left for an edit to explain."""

    def __init__(
        self,
        moves: Sequence[GitMove],
        stashes: dict[str, bool],  # each with whether it is new
        texts: dict[str, str],
        was_seen: Callable[[str], bool],
        author_of: Callable[[GitMove], Author],
    ) -> None:
        self._moves = list(moves)
        self._stashes = stashes
        self._texts = texts
        self._was_seen = was_seen
        self._author_of = author_of

    def steps(self, before: str, after: str, *, is_last: bool) -> Iterator[tuple[Step, bool]]:
        """Yield the steps between two texts that are news, each with whether it was made here.

        Soul's own writes part a file's history into stretches. Each takes the moves that fit it.
        """
        texts = [before]
        for base, stashed in (
            self._stashed(one) for one, is_new in self._stashes.items() if is_new
        ):
            if base != stashed:
                if self._moves and base == self._texts.get(self._moves[0].old, ""):
                    yield Step(before, stashed), True  # which shows once it is back
                texts = [base]
        for move in self._moves:
            texts.append(self._after(move, texts[-1], after))
        count = len(self._moves)
        if not is_last:
            count = min(range(len(texts)), key=lambda n: _distance(texts[n], after))
        taken, self._moves = self._moves[:count], self._moves[count:]
        self._stashes = dict.fromkeys(self._stashes, False)
        for move, old, new in zip(taken, texts, texts[1:], strict=False):
            if old != new and not move.action.startswith(CHANGES_NOTHING):
                yield Step(old, new, self._author_of(move)), move.action.startswith("commit")
        if (text := self._after_unstashing(texts[count], after)) != texts[count]:
            yield Step(texts[count], text, STASH), True
        if text != after:
            yield Step(text, after), True

    def _after(self, move: GitMove, text: str, end: str) -> str:
        old, new = (self._texts.get(commit, "") for commit in move[:2])
        # A commit changes no file. It only shows an edit, which Soul may have seen already.
        if move.action.startswith("commit") and self._was_seen(new):
            return text
        merged = merge(old, text, new)
        moved = new if merged.conflicts else merged.text
        is_soft = move.action.startswith("reset") and _distance(moved, end) > _distance(text, end)
        return text if is_soft else moved

    def _after_unstashing(self, text: str, end: str) -> str:
        for stash in self._stashes:
            base, stashed = self._stashed(stash)
            applied = merge(base, text, stashed).text
            if _distance(text, applied) + _distance(applied, end) == _distance(text, end):
                text = applied
        return text

    def _stashed(self, stash: str) -> tuple[str, str]:
        """The file's text without what a stash holds, and with it. It may have been untracked."""
        text = self._texts.get
        return text(f"{stash}^1", ""), text(stash) or text(f"{stash}^3", "")


def _distance(one: str, other: str) -> int:
    differing = hunks(one.splitlines(), other.splitlines())
    return sum(end - start + len(rows) for start, end, rows in differing)
