"""A card's two menus: where the line goes, and where it came from."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from soul.gui.app import App
from soul.gui.kit.language import tr
from soul.gui.kit.widgets import add_action, literal
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import shortened
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import Destination, destinations_for

MOST_PLACES, LONGEST_ENTRY = 13, 60


def fill_destinations(
    menu: QMenu, app: App, choice: Acceptance, choose: Callable[[Destination, str | None], None]
) -> None:
    """The destinations, then the headings of the one that is chosen."""
    chosen = choice.destination
    present = [project.path for project in app.projects if not project.missing]
    likely = [path for path in choice.candidate.said_in if path in present]
    for destination in destinations_for(chosen.project, *likely, *present)[:MOST_PLACES]:
        action = add_action(menu, app.label(destination), partial(choose, destination, None))
        action.setCheckable(True)
        action.setChecked(destination == chosen)
    headings = app.soul.inbox.saved.of(chosen).outline.headings
    if titles := dict.fromkeys(heading.title for heading in headings):
        menu.addSeparator()
        under = menu.addMenu(literal(tr("Under the heading")))
        for title in titles:
            add_action(under, shortened(title, LONGEST_ENTRY), partial(choose, chosen, title))


def fill_sources(menu: QMenu, app: App, candidate: Candidate) -> None:
    for source in candidate.sources:
        quote = shortened(reveal_hidden(" ".join(source.quote.split())), LONGEST_ENTRY)
        place = app.project_name(source.project) if source.project else ""
        facts = [quote and f"“{quote}”", agent_name(source.agent), place, app.ago(source.said_at)]
        open_turn = partial(app.turn_requested.emit, source.turn)
        add_action(menu, " · ".join(filter(None, facts)), open_turn).setEnabled(bool(source.turn))
