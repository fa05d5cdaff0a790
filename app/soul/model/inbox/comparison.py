"""Lists the open candidates, each held against memory: said already, said again, or at odds."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from operator import attrgetter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.agents.registry import AGENT_IDS, agent_name
from soul.model.base.messages import Message, SoulError
from soul.model.base.text import wording
from soul.model.briefing.visibility.forecast import Forecast
from soul.model.inbox.candidate import Candidate, Rank, Source, Tier
from soul.model.inbox.edits import Edits
from soul.model.inbox.kinds import (
    AccessRequest,
    AgentNote,
    ImportedLine,
    MemoryEdit,
    Repeat,
    TiedEdit,
    TypedRule,
    WordedKind,
)
from soul.model.inbox.saved import SavedFile, SavedMemory, line_opposing
from soul.model.inbox.store.candidates import CandidateStore, Position, Stored
from soul.model.memory.destinations import ABOUT_YOU, Destination, OnlyMe, ProjectMemory
from soul.model.memory.line import Line
from soul.model.memory.notes.wording import sentences_of
from soul.model.projects.clones import Clones
from soul.model.projects.project import Project
from soul.model.rules.likeness.compare import Gist
from soul.model.rules.likeness.index import LineIndex, index_words
from soul.model.rules.locality import is_local_fact, is_not_the_teams

# How many projects are searched for a rule that is saved somewhere else only.
RECENT_PROJECTS = 12


class Comparison:
    """Compares candidates with the memory files as they are, for one listing."""

    def __init__(
        self, saved: SavedMemory, forecast: Forecast, projects: Sequence[Project], edits: Edits
    ) -> None:
        self._edits = edits
        self._saved = saved
        self._forecast = forecast
        self._recent_projects = [project.path for project in projects[:RECENT_PROJECTS]]
        self.private_projects = {project.path for project in projects if project.only_me}
        self._personal = saved.personal()
        self._project_files: dict[Path, list[SavedFile]] = {}

    def card_for(self, stored: Stored, gist: Gist) -> Candidate | None:
        """Make a candidate's card. None when there is nothing to ask the person."""
        candidate = stored.candidate
        if isinstance(candidate.kind, AccessRequest):
            return candidate
        if isinstance(candidate.kind, MemoryEdit):
            return self._edits.current(candidate)
        if isinstance(candidate.kind, TiedEdit):
            return candidate if self._is_apart(candidate.kind) else None
        # A rule that was brought in and then changed or moved must not come back as it was.
        if isinstance(candidate.kind, ImportedLine) and self._saved.has_ever_had(candidate.content):
            return None
        return self._held_against_memory(stored, gist)

    def _held_against_memory(self, stored: Stored, gist: Gist) -> Candidate | None:
        candidate = stored.candidate
        if not stored.record.placed:
            candidate = replace(candidate, destination=self._home_for(candidate))

        def line_in(files: list[SavedFile]) -> Line | None:
            indexes = (file.index for file in files)
            found = (i.by_text.get(stored.decision.line) or i.saying(gist) for i in indexes)
            return next(filter(None, found), None)

        here = candidate.sources[0].project or candidate.destination.project
        own_files = [*self._personal, *self._files([here])]
        if line := line_in(own_files):
            # One project's file may say it, while another in which it was said does not know.
            known = (line_in(self._files([project])) for project in candidate.said_in)
            is_news = line.destination.project and not all(known)
            return self._repeat(candidate, line) or (candidate if is_news else None)
        if isinstance(candidate.kind, TypedRule) and candidate.tier == "suggested":
            line = line_in(self._files(self._recent_projects))
            if line and (repeat := self._repeat(candidate, line)):
                return repeat
        if isinstance(candidate.kind, AgentNote):
            return self._as_note(candidate, own_files)
        return _with_contradiction(candidate, stored.record.placed, gist, own_files)

    def lines_changed_since(self, earlier: "Comparison") -> set[Line]:
        """The lines that have come or gone, in the files that `earlier` looked at."""
        changed = _difference(self._personal, earlier._personal)
        for project, files in earlier._project_files.items():
            changed |= _difference(self._files([project]), files)
        swapped = set(self._recent_projects) ^ set(earlier._recent_projects)
        return changed | _difference(self._files(swapped), [])

    def _is_apart(self, tie: TiedEdit) -> bool:
        source, copy = (self._saved.wordings_in(Path(file)) for file in (tie.source, tie.path))
        return wording(tie.old) in copy - source and (not tie.new or wording(tie.new) in source)

    def _as_note(self, candidate: Candidate, files: list[SavedFile]) -> Candidate | None:
        # Whatever it opposes, it stays where it is offered: that may be the team's file.
        if self._saved.saying(candidate.content, files):
            return None
        opposed = self._saved.opposing([candidate.content, *sentences_of(candidate.content)], files)
        return replace(candidate, contradicts=opposed)

    def _home_for(self, candidate: Candidate) -> Destination:
        # Only me takes what holds on this machine alone, or all once the person chose it.
        offered = candidate.destination
        if isinstance(offered, ProjectMemory):
            is_chosen = offered.root in self.private_projects
            is_private = is_chosen or is_not_the_teams(candidate.content)
            return OnlyMe(offered.root) if is_private else offered
        is_from_one_project = isinstance(candidate.kind, TypedRule) and len(candidate.said_in) == 1
        if offered == ABOUT_YOU and is_from_one_project and is_local_fact(candidate.content):
            return OnlyMe(candidate.said_in[0])
        return offered

    def _files(self, projects: Iterable[Path | None]) -> list[SavedFile]:
        files = []
        for project in filter(None, projects):
            if project not in self._project_files:
                self._project_files[project] = self._saved.in_project(project)
            files += self._project_files[project]
        return files

    def _repeat(self, candidate: Candidate, line: Line) -> Candidate | None:
        # Replaying a log from before the line was saved is no repetition.
        latest = candidate.sources[0]
        is_typed = isinstance(candidate.kind, TypedRule) and latest.is_typed
        if not (is_typed and self._saved.was_saved_by(line, latest.said_at)):
            return None
        if (project := line.destination.project) and project != latest.project:
            cause = Message("It is saved in {project} only.", project=project.name)
            repeat = Repeat(line, cause, is_saved_elsewhere=True)
            return replace(candidate, kind=repeat, destination=ABOUT_YOU)
        return replace(candidate, kind=self._diagnosed(line, latest), destination=line.destination)

    def _diagnosed(self, line: Line, latest: Source) -> Repeat:
        agents = [latest.agent] if latest.agent in AGENT_IDS else []
        try:
            for reach in self._forecast.reach(line.file, latest.project, line.text, agents):
                if reach.message:
                    return Repeat(line, reach.message, reach.fix)
        except SoulError as error:
            return Repeat(line, error.message)
        cause = Message(
            "It reaches {agent}, which did not follow it. A guard or a plainer wording may help.",
            agent=agent_name(latest.agent),
        )
        return Repeat(line, cause)


def _with_contradiction(
    candidate: Candidate, is_placed: bool, gist: Gist, files: list[SavedFile]
) -> Candidate:
    """Mark a line that the rule opposes, and offer the rule for that line's place."""
    if not isinstance(candidate.kind, WordedKind):
        return candidate
    # The project's own line is the likelier one to be meant.
    for file in sorted(files, key=lambda file: file.destination.project is None):
        if line := line_opposing(gist, file):
            project = line.destination.project
            fits = candidate.said_in == [project] if project else not candidate.destination.project
            is_kept_private = (
                isinstance(candidate.destination, OnlyMe) and not line.destination.is_personal
            )
            if fits and not is_placed and not is_kept_private:
                candidate = replace(candidate, destination=line.destination)
            return replace(candidate, contradicts=line)
    return candidate


def _difference(now: list[SavedFile], before: list[SavedFile]) -> set[Line]:
    new, old = (
        {line for file in files if file not in others for line in file.lines}
        for files, others in ((now, before), (before, now))
    )
    return new ^ old


class _Open(Struct):
    stored: Stored
    gist: Gist
    rank: Rank
    card: Candidate | None = None  # None while memory leaves nothing to ask


class PendingCards:
    """The open candidates of one tier, kept from one listing to the next.

    A listing loads only the candidates that have changed, and compares with memory only those
    and the ones that a changed line bears on. Any thread may ask.
    """

    def __init__(self, tier: Tier, store: CandidateStore, gist: Callable[[str], Gist]) -> None:
        self._tier = tier
        self._store = store
        self._gist = gist
        self._lock = threading.Lock()
        self._position: Position | None = None
        self._comparison: Comparison | None = None
        self._clones: Clones | None = None
        self._open: dict[str, _Open] = {}
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._unsettled: set[str] = set()  # these depend on more than their words

    def cards(self, comparison: Comparison, is_excluded: Callable[[Path], bool]) -> list[Candidate]:
        """List the cards, best first, less those that were said only in excluded projects."""
        with self._lock:
            position, self._position = self._position, None  # so that a failure starts afresh
            self._position = self._catch_up(comparison, position)
            oldest = self._store.aged_out if self._tier == "maybe" else float("-inf")
            return [
                item.card
                for item in sorted(self._open.values(), key=attrgetter("rank"), reverse=True)
                if item.card
                and item.stored.record.seen_at > oldest
                and {*map(is_excluded, item.card.said_in)} != {True}
            ]

    def _catch_up(self, comparison: Comparison, since: Position | None) -> Position:
        position = self._store.position()  # first, so that what changes meanwhile comes again
        earlier, clones = self._comparison, self._store.places.projects.registrar.clones
        if (
            since is None
            or since.store != position.store
            or earlier is None
            or clones is not self._clones  # a project may have moved, or been joined or parted
            or earlier.private_projects != comparison.private_projects
        ):
            outdated = self._load(self._store.open(self._tier), replacing=list(self._open))
        else:
            changed = self._store.changed_since(since, self._open)
            outdated = self._load(self._store.open(self._tier, changed), replacing=changed)
            outdated |= self._unsettled
            outdated |= self._touched_by(comparison.lines_changed_since(earlier))
        self._comparison, self._clones, self._unsettled = comparison, clones, set()
        for item in filter(None, map(self._open.get, outdated)):
            item.card = comparison.card_for(item.stored, item.gist)
            follows_files = isinstance(
                item.stored.candidate.kind, AgentNote | TiedEdit | MemoryEdit
            )
            if follows_files or item.stored.decision.line or (item.card and item.card.repeat):
                self._unsettled.add(item.stored.candidate.id)
        return position

    def _load(self, loaded: list[Stored], replacing: Collection[str]) -> set[str]:
        for known in replacing:
            if old := self._open.pop(known, None):
                for word in index_words(old.gist):
                    self._by_word[word].discard(known)
        for stored in loaded:
            candidate = stored.candidate
            item = _Open(stored, self._gist(candidate.content), candidate.rank)
            self._open[candidate.id] = item
            for word in index_words(item.gist):
                self._by_word[word].add(candidate.id)
        return {stored.candidate.id for stored in loaded}

    def _touched_by(self, lines: Collection[Line]) -> set[str]:
        index = LineIndex(lines, self._gist)
        related = {known for word in index.words for known in self._by_word.get(word, ())}
        return {
            known
            for known in related
            if index.saying(self._open[known].gist) or index.contradicting(self._open[known].gist)
        }
