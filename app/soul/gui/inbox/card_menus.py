"""The menu of the places where a card's rule was said."""

from functools import partial

from PySide6.QtWidgets import QMenu

from soul.gui.app import App
from soul.gui.kit.widgets import add_action
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import shortened
from soul.model.inbox.candidate import Candidate

LONGEST_ENTRY = 60


def fill_sources(menu: QMenu, app: App, candidate: Candidate) -> None:
    for source in candidate.sources:
        quote = shortened(reveal_hidden(" ".join(source.quote.split())), LONGEST_ENTRY)
        place = app.project_name(source.project) if source.project else ""
        facts = [quote and f"“{quote}”", agent_name(source.agent), place, app.ago(source.said_at)]
        open_turn = partial(app.turn_requested.emit, source.turn)
        add_action(menu, " · ".join(filter(None, facts)), open_turn).setEnabled(bool(source.turn))
