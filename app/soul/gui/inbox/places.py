"""Says where a line will go, and where it went."""

from collections.abc import Sequence

from soul.gui.app import App
from soul.gui.kit.language import counted, say, tr
from soul.model.base.hidden_text import reveal_hidden
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import Destination, InProject
from soul.model.memory.sharing import sharing_of


def offered_place(app: App, choice: Acceptance, *, is_grouped: bool) -> tuple[str, ...]:
    """In full, and then with less of what the group's header and the row say too."""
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
    """Read from the files as they are after the write. Empty if not every card added a line."""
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
    starts = (b.lines.start for b in outline.items + outline.paragraphs if b.text == choice.line)
    heading = outline.heading_over(next(starts, -1))
    return heading.title if heading else ""


def _is_in_git(app: App, place: Destination) -> bool:
    return not place.is_personal and sharing_of(app.soul.memory.file_of(place)) == "tracked"


def _path(destination: str, heading: str) -> str:
    return reveal_hidden(" › ".join(filter(None, dict.fromkeys([destination, heading]))))
