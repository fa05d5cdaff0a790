"""Holds open candidates against memory: already said, said again, or at odds with it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from soul.model.inbox.candidate import Candidate, SavedLine
from soul.model.inbox.causes import FindReach, likely_cause
from soul.model.inbox.saved import SavedFile, SavedMemory
from soul.model.inbox.store import Stored
from soul.model.rules.likeness.compare import Gist


class Comparison:
    """One look at the files, good for one listing."""

    def __init__(
        self,
        saved: SavedMemory,
        recent_projects: Sequence[Path],
        gist: Callable[[str], Gist],
        find_reach: FindReach,
    ) -> None:
        self._saved = saved
        self._recent_projects = recent_projects
        self._gist = gist
        self._find_reach = find_reach
        self._personal = saved.personal()
        self._files_of = cache(saved.all_of)

    def card_for(self, stored: Stored) -> Candidate | None:
        """None when there is nothing to ask the person."""
        candidate = stored.candidate
        if candidate.kind == "access":
            return candidate
        latest = candidate.sources[0]
        own_files = [*self._personal, *self._files([latest.project or candidate.project])]
        if line := self._line_saying(stored, own_files):
            return self._repeat(stored, line) or self._still_unknown(stored, line)
        if candidate.kind == "rule" and candidate.tier == "suggested":
            line = self._line_saying(stored, self._files(self._recent_projects))
            if line and (repeat := self._repeat(stored, line)):
                return repeat
        return self._with_contradiction(candidate, own_files)

    def _files(self, projects: Sequence[Path | None]) -> list[SavedFile]:
        return [file for project in projects if project for file in self._files_of(project)]

    def _line_saying(self, stored: Stored, files: list[SavedFile]) -> SavedLine | None:
        gist = self._gist(stored.candidate.content)
        found = (file.holding(stored.decision.line) or file.saying(gist) for file in files)
        return next(filter(None, found), None)

    def _repeat(self, stored: Stored, line: SavedLine) -> Candidate | None:
        """Replaying a log from before the line was saved is no repetition."""
        candidate = stored.candidate
        latest = candidate.sources[0]
        is_typed = candidate.kind == "rule" and latest.turn and not latest.headless
        if is_typed and self._saved.was_saved_by(line, latest.said_at):
            repeat = replace(candidate, kind="repeat", repeats=line)
            repeat = replace(repeat, project=None if repeat.is_saved_elsewhere else line.project)
            return replace(repeat, cause=likely_cause(repeat, self._find_reach))
        return None

    def _still_unknown(self, stored: Stored, line: SavedLine) -> Candidate | None:
        """One project's file says it, but it was also said in another that does not know."""
        known = (self._line_saying(stored, self._files([p])) for p in stored.candidate.said_in)
        if line.project and not all(known):
            return stored.candidate
        return None

    def _with_contradiction(self, candidate: Candidate, files: list[SavedFile]) -> Candidate:
        if candidate.kind in ("config", "result"):
            return candidate
        gist = self._gist(candidate.content)
        for file in reversed(files):  # the project's own line is the likelier one to be meant
            if line := file.contradicting(gist):
                is_local = line.project and candidate.said_in == [line.project]
                project = line.project if is_local else candidate.project
                return replace(candidate, contradicts=line, project=project)
        return candidate
