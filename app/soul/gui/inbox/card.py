"""What a card says and offers, in words. Where each part goes is `card_layout`'s business."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct

from soul.gui.app import App
from soul.gui.kit.inline import Styled
from soul.gui.kit.language import counted, number, say, tr
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import one_line
from soul.model.history.catalog import Exchange
from soul.model.inbox import kinds
from soul.model.inbox.candidate import Candidate, Source
from soul.model.inbox.decisions import Acceptance, may_give_way
from soul.model.memory.destinations import Destination, InProject
from soul.model.memory.sharing import sharing_of


class Badge(Struct, frozen=True):
    text: str
    short: str = ""
    tone: str = "accent"


def is_worded_by_model(candidate: Candidate) -> bool:
    return isinstance(candidate.kind, kinds.TypedRule) and bool(candidate.kind.reviewer)


def badges_of(candidate: Candidate) -> tuple[Badge, ...]:
    worded = Badge(tr("AI wording"), "AI", "muted") if is_worded_by_model(candidate) else None
    return tuple(filter(None, (worded, _main_badge(candidate))))


def _main_badge(candidate: Candidate) -> Badge | None:
    if candidate.contradicts:
        return Badge(tr("Conflicts with memory"), tr("Conflicts"), "warning")
    if candidate.repeat:
        return Badge(tr("You said it again"), tr("Said again"), "warning")
    if isinstance(candidate.kind, kinds.AccessRequest):
        whole = tr("More access for {project}", project=candidate.said_in[0].name)
        return Badge(whole, tr("More access"), "warning")
    if candidate.recurrence:
        times, projects = f"{number(candidate.times_said)}×", len(candidate.said_in)
        if projects < 2:
            return Badge(say(candidate.recurrence), times)
        return Badge(tr("{times} in {projects} projects", times=times, projects=projects), times)
    if isinstance(candidate.kind, kinds.AgentNote):
        agent = agent_name(candidate.sources[0].agent)
        return Badge(tr("{agent}'s note", agent=agent), tr("Note"), "muted")
    names: dict[type[kinds.Kind], str] = {
        kinds.ConfigFile: tr("Config changed"),
        kinds.TurnResult: tr("Result"),
        kinds.Proposal: tr("Proposal"),
        kinds.ImportedLine: tr("Import"),
    }
    name = names.get(type(candidate.kind))
    return Badge(name) if name else None


def offered_place(app: App, choice: Acceptance, *, is_grouped: bool) -> tuple[str, ...]:
    """Name a card's destination in several ways, from the fullest to the shortest."""
    place, heading = choice.destination, choice.heading
    if heading is None:
        heading = app.soul.inbox.heading_for(choice.text, place)
    if not is_grouped:
        return (_path(app.full_label(place), heading),)
    if isinstance(place, InProject):
        return _path(say(place.place), heading), _path(say(place.short_place), heading)
    whole = _path(app.label(place), heading)
    return (whole, f"› {reveal_hidden(heading)}") if heading else (whole,)


def saved_news(app: App, choices: Sequence[Acceptance]) -> str:
    """Say where the accepted lines now stand. Empty if not every card added a line."""
    if not all(choice.adds_a_line for choice in choices):
        return ""
    if len(choices) == 1:
        (choice,) = choices
        place = _path(app.label(choice.destination), _heading_over(app, choice))
        if _is_in_git(app, choice.destination):
            return tr("Saved to {place}, in git: “{line}”", place=place, line=choice.line)
        return tr("Saved to {place}: “{line}”", place=place, line=choice.line)
    destinations = dict.fromkeys(choice.destination for choice in choices)
    return counted(
        "Saved {count} line to {places}",
        "Saved {count} lines to {places}",
        len(choices),
        places=", ".join(
            tr("{place} (in git)", place=app.label(place))
            if _is_in_git(app, place)
            else app.label(place)
            for place in destinations
        ),
    )


def _heading_over(app: App, choice: Acceptance) -> str:
    outline = app.soul.inbox.saved.of(choice.destination).outline
    starts = (b.lines.start for b in outline.blocks if b.text == choice.line)
    heading = outline.heading_over(next(starts, -1))
    return heading.title if heading else ""


def _is_in_git(app: App, place: Destination) -> bool:
    return not place.is_personal and sharing_of(app.soul.memory.file_of(place)) == "tracked"


def _path(destination: str, heading: str) -> str:
    return reveal_hidden(" › ".join(filter(None, dict.fromkeys([destination, heading]))))


class Act(Enum):
    ACCEPT = auto()
    REPLACE = auto()
    DISMISS = auto()
    EDIT = auto()
    RESTORE = auto()
    FIX = auto()
    GUARD = auto()
    DESTINATION = auto()
    SOURCES = auto()
    TOGGLE = auto()
    KEEP_ALL = auto()
    REVERT = auto()
    OPEN = auto()
    GIVE = auto()
    REMOVE = auto()
    EXCEPT = auto()


KEYS = {
    Act.ACCEPT: "A",
    Act.RESTORE: "A",
    Act.DISMISS: "D",
    Act.REPLACE: "R",
    Act.FIX: "F",
    Act.GUARD: "G",
    Act.EDIT: "E",
    Act.DESTINATION: "M",
    Act.SOURCES: "S",
    Act.REVERT: "R",
    Act.REMOVE: "R",
    Act.OPEN: "O",
    Act.GIVE: "G",
    Act.EXCEPT: "X",
}
QUIET = (Act.EDIT, Act.OPEN, Act.EXCEPT)  # drawn without a frame or a key


class Headline(Struct, frozen=True):
    """All that a compact row shows."""

    text: str
    badges: tuple[Badge, ...] = ()
    aside: str = ""  # such as its place within its project
    act: Act | None = None  # what a click on the aside does
    is_new: bool = False


class Card(Struct, frozen=True):
    headline: Headline
    buttons: tuple[tuple[str, Act], ...]  # the first stands out
    struck: str = ""
    cause: str = ""
    reason: str = ""
    preceding: str = ""  # the agent's last words
    said: str = ""
    marked: tuple[int, int] = (0, 0)  # the quote within `said`
    facts: str = ""
    link: str = ""  # to the sources
    places: tuple[str, ...] = ()  # wordings of its destination, the fullest first
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()


def spoken(card: Card) -> str:
    """Say all that a card shows, for a screen reader."""
    parts = [
        card.headline.text,
        *(badge.text for badge in card.headline.badges),
        *(tr("Save to: {place}", place=place) for place in card.places[:1]),
        *(tr("Removed: {line}", line=line) for line in card.removed),
        *(tr("Added: {line}", line=line) for line in card.added),
        card.struck and f"{tr('Replaces')} {card.struck}",
        *(card.cause, card.reason, card.preceding, card.said, card.facts),
    ]
    return ". ".join(Styled.of(part).text.rstrip(".") for part in parts if part)


def headline_of(choice: Acceptance) -> Headline:
    candidate = choice.candidate
    if isinstance(candidate.kind, kinds.TiedEdit):
        question = tr("Make the same change in {file}?", file=candidate.kind.file)
        return Headline(reveal_hidden(question))
    is_reworded = choice.text != Acceptance.as_offered(candidate).text
    text = choice.text if is_reworded else candidate.content
    place = choice.destination
    name = say(place.short_place) if isinstance(place, InProject) and choice.adds_a_line else ""
    return Headline(reveal_hidden(text), badges_of(candidate), reveal_hidden(name))


def describe(
    app: App, choice: Acceptance, exchange: Exchange | None, *, dismissed: bool, is_grouped: bool
) -> Card:
    candidate = choice.candidate
    if isinstance(tie := candidate.kind, kinds.TiedEdit) and not dismissed:
        return _tie_card(tie, choice)
    is_placed = choice.adds_a_line and not (dismissed or candidate.repeat)
    contradicted = reveal_hidden(candidate.contradicts.text) if candidate.contradicts else ""
    cause = say(candidate.repeat.cause) if candidate.repeat else ""
    if candidate.contradicts and not _may_replace(choice):
        place = app.full_label(candidate.contradicts.destination)
        cause = tr("{place} says: {line}", place=place, line=contradicted)
    preceding = _preceding(candidate, exchange)
    said, marked = _said(candidate, exchange)
    facts, link = _origin(app, candidate, has_turn=bool(exchange), names_agent=not preceding)
    return Card(
        headline=headline_of(choice),
        buttons=((tr("Restore"), Act.RESTORE),) if dismissed else _buttons(app, choice),
        struck=contradicted if _may_replace(choice) else "",
        cause=cause,
        reason=reveal_hidden(say(candidate.reason)) if _needs_a_reason(candidate) else "",
        preceding=preceding,
        said=said,
        marked=marked,
        facts=facts,
        link=link,
        places=offered_place(app, choice, is_grouped=is_grouped) if is_placed else (),
    )


def _may_replace(choice: Acceptance) -> bool:
    # What an agent has noted is no reason to give up what the person has saved.
    return choice.may_replace and not isinstance(choice.candidate.kind, kinds.AgentNote)


def _tie_card(tie: kinds.TiedEdit, choice: Acceptance) -> Card:
    return Card(
        headline_of(choice),
        ((tr("Update it"), Act.ACCEPT), (tr("Leave it"), Act.DISMISS)),
        reason=tr("It has the rule as it was, and agents get that too."),
        removed=(reveal_hidden(tie.old),),
        added=(reveal_hidden(choice.line),) if tie.new else (),
    )


def _needs_a_reason(candidate: Candidate) -> bool:
    # The exchange is reason enough for a rule that is suggested in the person's own words.
    if isinstance(candidate.kind, kinds.TypedRule):
        return is_worded_by_model(candidate) or candidate.tier == "maybe"
    return not candidate.repeat


def _came_from_the_work(candidate: Candidate) -> bool:
    # Its quote is then merely the prompt that set the agent going.
    return isinstance(candidate.kind, kinds.ConfigFile | kinds.TurnResult)


def _preceding(candidate: Candidate, exchange: Exchange | None) -> str:
    if not (exchange and exchange.last_words) or _came_from_the_work(candidate):
        return ""
    agent = agent_name(shown_source(candidate).agent)
    return reveal_hidden(tr("{agent}: {words}", agent=agent, words=exchange.last_words))


def _said(candidate: Candidate, exchange: Exchange | None) -> tuple[str, tuple[int, int]]:
    """The message that a card quotes, and the quote's span. It may be the quote alone."""
    source = shown_source(candidate)
    quote = one_line(source.quote)
    if exchange and (exchange.quote or not quote):
        parts = (exchange.lead, exchange.quote, exchange.tail)
    elif source.is_typed:
        parts = ("", quote, "")
    else:
        return f"“{reveal_hidden(quote)}”" if quote and quote != candidate.content else "", (0, 0)
    lead, quote, tail = map(reveal_hidden, parts)
    if not (lead or quote):
        return "", (0, 0)
    lead = f"{tr('You:') if source.is_typed else tr('Prompt:')} {lead}"
    marked = (0, 0) if _came_from_the_work(candidate) else (len(lead), len(lead + quote))
    return lead + quote + tail, marked


def _origin(
    app: App, candidate: Candidate, *, has_turn: bool, names_agent: bool
) -> tuple[str, str]:
    """Say where and when a card was said, and give the link that follows."""
    source, others = shown_source(candidate), len(candidate.sources) - 1
    names_itself = isinstance(
        candidate.kind, kinds.Proposal | kinds.AccessRequest | kinds.ImportedLine | kinds.AgentNote
    )
    facts = [
        app.project_name(source.project) if source.project else "",
        agent_name(source.agent) if names_agent and not names_itself else "",
        app.ago(source.said_at),
    ]
    link = tr("{count} more", count=number(others)) if others else facts.pop() if has_turn else ""
    return reveal_hidden(" · ".join(filter(None, facts))), link


def _buttons(app: App, choice: Acceptance) -> tuple[tuple[str, Act], ...]:
    candidate = choice.candidate
    dismiss, edit = (tr("Dismiss"), Act.DISMISS), (tr("Edit"), Act.EDIT)
    if choice.grants_access:
        return (tr("Allow"), Act.ACCEPT), dismiss
    if candidate.repeat and candidate.repeat.is_saved_elsewhere:
        moves = may_give_way(candidate.repeat.line.destination, choice.destination)
        return (tr("Move to About You") if moves else tr("Add to About You"), Act.ACCEPT), dismiss
    if candidate.repeat:
        repeat = candidate.repeat
        ok = (tr("OK"), Act.ACCEPT)
        guard = (tr("Guard this rule"), Act.GUARD)
        fix = (tr("Fix…") if repeat.fix else tr("Reword it"), Act.FIX)
        is_plain = not repeat.fix and app.soul.guards.drafts(repeat.line)
        return (guard, ok, fix) if is_plain else (fix, ok, guard)
    if isinstance(candidate.kind, kinds.AgentNote) and candidate.contradicts:
        return (tr("Remove the note"), Act.REMOVE), (tr("Keep both"), Act.ACCEPT), dismiss
    if choice.may_replace:
        return (tr("Replace"), Act.REPLACE), (tr("Keep both"), Act.ACCEPT), dismiss, edit
    return (tr("Keep both") if choice.is_exception else tr("Accept"), Act.ACCEPT), dismiss, edit


def shown_source(candidate: Candidate) -> Source:
    """The newest source that still has the person's own words, or else the newest."""
    typed = (source for source in candidate.sources if source.is_typed and source.quote)
    return next(typed, candidate.sources[0])
