"""The pills that say what is special about a card, in full and for a compact row."""

from msgspec import Struct

from soul.gui.kit.language import number, say, tr
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.kinds import (
    AccessRequest,
    ConfigFile,
    ImportedLine,
    Kind,
    Proposal,
    TurnResult,
    TypedRule,
)


class Badge(Struct, frozen=True):
    text: str
    short: str = ""
    tone: str = "accent"


def is_worded_by_model(candidate: Candidate) -> bool:
    return isinstance(candidate.kind, TypedRule) and bool(candidate.kind.reviewer)


def badges_of(candidate: Candidate) -> tuple[Badge, ...]:
    worded = Badge(tr("AI wording"), "AI", "muted") if is_worded_by_model(candidate) else None
    return tuple(filter(None, (worded, _main_badge(candidate))))


def _main_badge(candidate: Candidate) -> Badge | None:
    if candidate.contradicts:
        return Badge(tr("Conflicts with memory"), tr("Conflicts"), "warning")
    if candidate.repeat:
        return Badge(tr("You said it again"), tr("Said again"), "warning")
    if isinstance(candidate.kind, AccessRequest):
        whole = tr("More access for {project}", project=candidate.said_in[0].name)
        return Badge(whole, tr("More access"), "warning")
    if candidate.recurrence:
        times, projects = f"{number(candidate.times_said)}×", len(candidate.said_in)
        if projects < 2:
            return Badge(say(candidate.recurrence), times)
        return Badge(tr("{times} in {projects} projects", times=times, projects=projects), times)
    names: dict[type[Kind], str] = {
        ConfigFile: tr("Config changed"),
        TurnResult: tr("Result"),
        Proposal: tr("Proposal"),
        ImportedLine: tr("Import"),
    }
    name = names.get(type(candidate.kind))
    return Badge(name) if name else None
