"""What a card says and offers, in words. Where each part goes is `card_layout`'s business."""

from enum import Enum, auto

from msgspec import Struct

from soul.gui.app import App
from soul.gui.kit.language import say, tr
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import (
    AccessRequest,
    ConfigFile,
    ImportedLine,
    Kind,
    Proposal,
    TurnResult,
)


class Act(Enum):
    ACCEPT = auto()
    REPLACE = auto()
    DISMISS = auto()
    EDIT = auto()
    RESTORE = auto()
    FIX = auto()
    DESTINATION = auto()
    SOURCES = auto()
    TOGGLE = auto()


class Card(Struct, frozen=True):
    text: str
    reason: str
    when: str
    buttons: tuple[tuple[str, Act], ...]  # the first stands out
    badge: str = ""
    tone: str = "accent"
    quote: str = ""
    struck: str = ""
    cause: str = ""
    destination: str = ""


def describe(app: App, choice: Acceptance, *, dismissed: bool) -> Card:
    candidate = choice.candidate
    agents = dict.fromkeys(agent_name(source.agent) for source in candidate.sources)
    names_itself = isinstance(candidate.kind, Proposal | AccessRequest | ImportedLine)
    reason = "" if candidate.repeat else say(candidate.reason)
    badge, tone = _badge(candidate)
    quote = " ".join(candidate.sources[0].quote.split())
    is_placed = not (dismissed or candidate.repeat or choice.grants_access)
    contradicted = reveal_hidden(candidate.contradicts.text) if candidate.contradicts else ""
    cause = say(candidate.repeat.cause) if candidate.repeat else ""
    is_reworded = choice.text != Acceptance.as_offered(candidate).text
    return Card(
        text=reveal_hidden(choice.text if is_reworded else candidate.content),
        reason=reveal_hidden(
            " · ".join(filter(None, [reason, "" if names_itself else ", ".join(agents)]))
        ),
        when=app.ago(candidate.sources[0].said_at),
        buttons=((tr("Restore"), Act.RESTORE),) if dismissed else _buttons(choice),
        badge=badge,
        tone=tone,
        quote=f"“{reveal_hidden(quote)}”" if _adds_to(candidate.content, quote) else "",
        struck=contradicted if choice.may_replace else "",
        cause=tr("About You says: {line}", line=contradicted) if choice.is_exception else cause,
        destination=_destination(app, choice) if is_placed else "",
    )


def _adds_to(content: str, quote: str) -> bool:
    """A quote that only repeats the card's text would double every card's height."""
    return bool(quote) and quote.casefold().strip(".。!") != content.casefold().strip(".。!")


def _badge(candidate: Candidate) -> tuple[str, str]:
    if candidate.contradicts:
        return tr("Conflicts with memory"), "warning"
    if candidate.repeat:
        return tr("You said it again"), "warning"
    if isinstance(candidate.kind, AccessRequest):
        return tr("More access for {project}", project=candidate.said_in[0].name), "warning"
    if candidate.recurrence:
        return say(candidate.recurrence), "accent"
    badges: dict[type[Kind], str] = {
        ConfigFile: tr("Config changed"),
        TurnResult: tr("Result"),
        Proposal: tr("Proposal"),
        ImportedLine: tr("Import"),
    }
    return badges.get(type(candidate.kind), ""), "accent"


def _buttons(choice: Acceptance) -> tuple[tuple[str, Act], ...]:
    candidate = choice.candidate
    dismiss, edit = (tr("Dismiss"), Act.DISMISS), (tr("Edit"), Act.EDIT)
    if choice.grants_access:
        return (tr("Allow"), Act.ACCEPT), dismiss
    if candidate.repeat and candidate.repeat.is_saved_elsewhere:
        return (tr("Move to About You"), Act.ACCEPT), dismiss
    if candidate.repeat:
        fix = tr("Fix…") if candidate.repeat.fix else tr("Reword it")
        return (fix, Act.FIX), (tr("OK"), Act.ACCEPT)
    if choice.may_replace:
        return (tr("Replace"), Act.REPLACE), (tr("Keep both"), Act.ACCEPT), dismiss, edit
    return (tr("Keep both") if choice.is_exception else tr("Accept"), Act.ACCEPT), dismiss, edit


def _destination(app: App, choice: Acceptance) -> str:
    heading = choice.heading
    if heading is None:
        heading = app.soul.inbox.heading_for(choice.text, choice.destination)
    return " › ".join(filter(None, dict.fromkeys([app.label(choice.destination), heading])))
