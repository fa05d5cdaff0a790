"""What the inbox shows: a line that could be remembered, and where it came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message, Plural
from soul.model.memory.service import Layer

Kind = Literal["rule", "config", "result", "proposal", "import", "access", "repeat"]
Tier = Literal["suggested", "maybe"]
Status = Literal["pending", "accepted", "dismissed"]

RULE_REASONS = {
    "standing": Message("A standing instruction"),
    "remember": Message("You asked to remember this"),
    "correction": Message("You corrected the agent"),
    "preference": Message("You stated a preference"),
    "fact": Message("A fact about your work"),
    "keyword": Message("It might be a rule"),
}


@dataclass(frozen=True, slots=True)
class Source:
    agent: str
    quote: str
    said_at: float
    session: str = ""
    turn: str = ""
    project: Path | None = None
    headless: bool = False


@dataclass(frozen=True, slots=True)
class SavedLine:
    text: str
    file: Path
    project: Path | None  # None for About You and the rules


@dataclass(frozen=True, slots=True)
class Cause:
    """The likely reason why a saved rule had to be said again."""

    message: Message
    fix: object = None  # the briefing's remedy, if it has one


@dataclass(frozen=True, slots=True)
class Finding:
    """One sighting of something that could be remembered."""

    kind: Kind
    content: str
    project: Path | None  # where it belongs; None for About You
    tier: Tier
    source: Source
    score: float = 0.0
    cue: str = ""
    detail: str = ""  # by kind: the file, the proposer's reason, or the access asked for
    identity: str = ""  # what makes two the same, where that is not their meaning


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    kind: Kind
    content: str
    project: Path | None  # where it belongs; None for About You
    tier: Tier
    score: float
    cue: str
    detail: str
    sources: tuple[Source, ...]  # newest first, never empty
    contradicts: SavedLine | None = None
    repeats: SavedLine | None = None
    cause: Cause | None = None

    @property
    def layer(self) -> Layer:
        return "project" if self.project else "system"

    @property
    def said_in(self) -> list[Path]:
        """The projects it came from, newest first."""
        return list(dict.fromkeys(source.project for source in self.sources if source.project))

    def concerns(self, project: Path | None) -> bool:
        """Whether it was said in that project or belongs to it. None is any project."""
        return project is None or project == self.project or project in self.said_in

    @property
    def is_saved_elsewhere(self) -> bool:
        """Whether it repeats a line that only another project has."""
        return bool(self.repeats and self.repeats.project not in (None, self.sources[0].project))

    @property
    def times_said(self) -> int:
        return len({source.turn for source in self.sources if source.turn})

    @property
    def rank(self) -> tuple[bool, float, float]:
        """Greater is better. Being said again counts for more than any wording."""
        sessions = len({source.session for source in self.sources if not source.headless})
        recurrence = min(sessions, 5) * 0.5 + min(len(self.said_in), 3) * 0.2
        return self.tier == "suggested", self.score + recurrence, self.sources[0].said_at

    @property
    def recurrence(self) -> Message | None:
        times, projects = self.times_said, len(self.said_in)
        if times < 2 or self.kind == "config":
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
        agent = agent_name(self.sources[0].agent)
        match self.kind:
            case "config":
                return Message("The agent wrote {file}", file=self.detail)
            case "result":
                return Message("A long turn finished")
            case "import":
                return Message("Found in {file}", file=self.detail)
            case "access":
                return Message("{agent} asks for more access", agent=agent)
            case "repeat":
                return Message("You said it again")
            case "proposal" if self.detail:
                return Message("Proposed by {agent}: {reason}", agent=agent, reason=self.detail)
            case "proposal":
                return Message("Proposed by {agent}", agent=agent)
            case "rule":
                return RULE_REASONS.get(self.cue, RULE_REASONS["keyword"])
