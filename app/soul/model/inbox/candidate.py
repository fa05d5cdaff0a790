"""What the inbox shows: a line that could be remembered, and where it came from."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message, Plural
from soul.model.history.withheld import Withheld
from soul.model.inbox.kinds import ConfigFile, ImportedLine, Kind, Repeat, StoredKind
from soul.model.memory.destinations import Destination
from soul.model.memory.line import Line

Tier = Literal["suggested", "maybe"]
Status = Literal["pending", "accepted", "dismissed"]
Rank = tuple[bool, bool, float, float]


class Source(Struct, frozen=True):
    agent: str
    quote: str
    said_at: float
    session: str = ""
    turn: str = ""
    project: Path | None = None
    headless: bool = False

    @property
    def is_typed(self) -> bool:
        """Whether the person typed it, as opposed to a script, a model or a file."""
        return bool(self.turn) and not self.headless


class Finding(Struct, frozen=True):
    """One sighting of something that could be remembered."""

    kind: StoredKind
    content: str
    destination: Destination
    tier: Tier
    source: Source
    score: float = 0.0
    identity: str = ""  # what makes two the same, where that is not their meaning
    is_aside: bool = False  # a small part of its message, which may only have been sent again
    heading: str | None = None  # None lets Soul choose


class Candidate(Struct, frozen=True):
    id: str
    kind: Kind
    content: str
    destination: Destination
    tier: Tier
    score: float
    sources: tuple[Source, ...]  # newest first, never empty
    heading: str | None = None  # None lets Soul choose
    contradicts: Line | None = None
    seen_at: float = 0.0  # when Soul last found it

    @property
    def repeat(self) -> Repeat | None:
        return self.kind if isinstance(self.kind, Repeat) else None

    @property
    def said_in(self) -> list[Path]:
        return list(dict.fromkeys(source.project for source in self.sources if source.project))

    def concerns(self, project: Path) -> bool:
        """Whether it was said in that project or belongs to it."""
        return project == self.destination.project or project in self.said_in

    def is_withheld_by(self, withheld: Withheld) -> bool:
        """It may have its words from any of its sources, so one excluded source keeps it back."""
        return any(withheld.covers(s.agent, s.project, s.turn) for s in self.sources)

    @property
    def times_said(self) -> int:
        return len({source.turn for source in self.sources if source.turn})

    @property
    def rank(self) -> Rank:
        """Its sort key; greater is better. Written rules lead, and then repeated ones."""
        is_suggested = self.tier == "suggested"
        is_own = is_suggested and isinstance(self.kind, ImportedLine)
        sessions = len({source.session for source in self.sources if not source.headless})
        recurrence = min(sessions, 5) * 0.5 + min(len(self.said_in), 3) * 0.2
        return is_suggested, is_own, self.score + recurrence, self.sources[0].said_at

    @property
    def recurrence(self) -> Message | None:
        times, projects = self.times_said, len(self.said_in)
        if times < 2 or isinstance(self.kind, ConfigFile):
            return None
        if projects < 2:
            return Plural("Said {count} time", "Said {count} times", times)
        return Plural(
            "Said {count} time in {projects} projects",
            "Said {count} times in {projects} projects",
            times,
            projects=projects,
        )

    @property
    def reason(self) -> Message:
        return self.kind.explain(agent_name(self.sources[0].agent))
