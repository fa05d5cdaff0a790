"""Each agent's connection, and connecting, repairing or disconnecting it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from soul.gui.app import App
from soul.gui.dialogs.change_preview import ChangePreview
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import CARD_MARGINS, column, frame, refill, row, scrolling
from soul.gui.kit.widgets import add_action, button, label, menu_button
from soul.gui.statuses import notes_on, tone_of
from soul.model.briefing.connect.connections import ConnectPlan
from soul.model.briefing.reports import AgentStatus


class AgentsDialog(Dialog):
    def __init__(self, app: App, parent: QWidget) -> None:
        super().__init__(tr("Agents"), parent, 620, 560)
        self._app = app
        self._cards = column()
        self.arrange(
            (scrolling(self._cards), 1),
            note=tr(
                "A connected agent gets your memory at the start of every session. "
                "You see each change to its settings first."
            ),
        )
        app.agents_changed.connect(self._list)
        app.refresh_agents()
        self._list()

    def _list(self) -> None:
        missing = [status for status in self._app.agents if status.state == "not_found"]
        cards = (self._card(status) for status in self._app.agents if status not in missing)
        refill(self._cards, *cards, *([self._others(missing)] if missing else []), None)

    def _others(self, missing: list[AgentStatus]) -> QWidget:
        def fill(menu: QMenu) -> None:
            plan = self._app.soul.connections.plan_connect
            for status in missing:
                add_action(menu, status.name, partial(self._offer, plan, status.agent))

        names = tr("Not found: {agents}", agents=", ".join(status.name for status in missing))
        offer = menu_button(tr("Connect anyway"), fill, "quiet")
        return frame(row((label(names, "note", wrap=True), 1), offer, margins=CARD_MARGINS))

    def _card(self, status: AgentStatus) -> QWidget:
        connections = self._app.soul.connections
        pill = label(say(status.label), "pill", tone=tone_of(status))
        top = row(label(status.name, "title"), pill, None)
        offers = [(tr("Disconnect"), connections.plan_disconnect, "quiet")] if status.wired else []
        if status.needs_repair or status.state == "not_connected":
            title = tr("Repair") if status.needs_repair else tr("Connect")
            offers.append((title, connections.plan_connect, "primary"))
        for title, plan, role in offers:
            top.addWidget(offer := button(title, partial(self._offer, plan, status.agent), role))
            offer.setAccessibleName(f"{title} {status.name}")
        notes = (label(note, "note", wrap=True) for note in notes_on(self._app, status))
        return frame(column(top, *notes, spacing=4, margins=CARD_MARGINS), "card")

    def _offer(self, make_plan: Callable[[str], ConnectPlan], agent: str) -> None:
        self.banner.tell("")
        self._app.reads.run(self, partial(make_plan, agent), self._preview, self.report)

    def _preview(self, plan: ConnectPlan) -> None:
        apply = partial(self._app.soul.connections.apply, plan)
        ChangePreview(self._app, say(plan.title), plan.changes, apply, self).show()
