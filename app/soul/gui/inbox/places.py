"""Says where a line will go, and where it went."""

from collections.abc import Sequence

from soul.gui.app import App
from soul.gui.kit.language import counted, tr
from soul.model.base.hidden_text import reveal_hidden
from soul.model.inbox.decisions import Acceptance


def offered_place(app: App, choice: Acceptance, *, is_grouped: bool) -> tuple[str, ...]:
    """In full, and then without the destination if the group's header names it."""
    heading = choice.heading
    if heading is None:
        heading = app.soul.inbox.heading_for(choice.text, choice.destination)
    whole = _path(app.label(choice.destination), heading)
    return (whole, f"› {reveal_hidden(heading)}") if is_grouped and heading else (whole,)


def saved_news(app: App, choices: Sequence[Acceptance]) -> str:
    """Read from the files as they are after the write. Empty if not every card added a line."""
    if not all(choice.adds_a_line for choice in choices):
        return ""
    if len(choices) == 1:
        (choice,) = choices
        place = _path(app.label(choice.destination), _heading_over(app, choice))
        return tr("Saved to {place}: “{line}”", place=place, line=choice.line)
    destinations = dict.fromkeys(choice.destination for choice in choices)
    return counted(
        "Saved {count} line to {places}",
        "Saved {count} lines to {places}",
        len(choices),
        places=", ".join(map(app.label, destinations)),
    )


def _heading_over(app: App, choice: Acceptance) -> str:
    outline = app.soul.inbox.saved.of(choice.destination).outline
    starts = (b.lines.start for b in outline.items + outline.paragraphs if b.text == choice.line)
    start = next(starts, -1)
    return next((h.title for h in reversed(outline.headings) if start in outline.body_of(h)), "")


def _path(destination: str, heading: str) -> str:
    return reveal_hidden(" › ".join(filter(None, dict.fromkeys([destination, heading]))))
