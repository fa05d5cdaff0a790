"""The three numbered cards of the sheet."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from soul.gui.kit.language import counted, number, roughly_ago, say, tr
from soul.gui.kit.layouts import column, frame, refill, row
from soul.gui.kit.widgets import ElidedLabel, FlowingLabel, Handler, button, label, switch
from soul.model.agents.registry import agent_name, untried_note
from soul.model.review.planning import ReviewPlan
from soul.model.welcome import FoundAgent, OwnRules, each_once

BADGE_WIDTH, GAP = 22, 8


class WelcomeStep(QFrame):
    def __init__(self, title: str, note: str, *links: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "pane")
        self.note = FlowingLabel(note, "note")
        self._badge = label(role="step")
        self._badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._badge.setMinimumWidth(BADGE_WIDTH)
        self._rows = column(spacing=4)
        foot = row(self.note, *links, None, spacing=0)
        body = column(self._rows, foot, spacing=2, margins=(BADGE_WIDTH + GAP, 0, 0, 0))
        head = row(self._badge, label(title, "title"), None, spacing=GAP)
        self.setLayout(column(head, body, spacing=10, margins=(20, 16, 20, 13)))

    def set_number(self, place: int) -> None:
        self._badge.setText(number(place))


class _Choices(WelcomeStep):
    """A box for each agent. The person's own ticks stay when it is filled again."""

    changed = Signal()

    def __init__(self, title: str, note: str, *links: QWidget) -> None:
        super().__init__(title, note, *links)
        self._ticks: dict[str, bool] = {}

    def _choice(self, agent: str, text: str, is_ticked: bool, remark: ElidedLabel) -> QWidget:
        box = switch(text, is_ticked, partial(self._tick, agent))
        return frame(row(box, (remark, 1)))

    def _tick(self, agent: str, is_ticked: bool) -> None:
        self._ticks[agent] = is_ticked
        self.changed.emit()


class RulesStep(_Choices):
    def __init__(self, show_them: Handler) -> None:
        super().__init__(
            tr("Start from what you have written"),
            tr("They become About You, under their own headings. The originals stay."),
            button(tr("Show them"), show_them, "link"),
        )
        self.count = 0  # of the chosen rules, each once
        self._sources: Sequence[OwnRules] = ()
        self._remarks: dict[str, ElidedLabel] = {}
        self.changed.connect(self._count)
        self.hide()

    @property
    def chosen(self) -> list[OwnRules]:
        return [source for source in self._sources if self._ticks.get(source.agent, True)]

    def offer(self, sources: Sequence[OwnRules]) -> None:
        if sources != self._sources:
            self._sources = sources
            self._remarks = {source.agent: ElidedLabel() for source in sources}
            refill(self._rows, *map(self._row, sources))
            self.setVisible(bool(sources))
            self._count()

    def _row(self, source: OwnRules) -> QWidget:
        agent = source.agent
        text = counted(
            "{count} rule from {agent}",
            "{count} rules from {agent}",
            source.count,
            agent=agent_name(agent),
        )
        return self._choice(agent, text, source in self.chosen, self._remarks[agent])

    def _count(self) -> None:
        kept = {source.agent: source.count for source in each_once(self.chosen)}
        self.count = sum(kept.values())
        for source in self._sources:
            same = source.count - kept.get(source.agent, source.count)
            twice = counted(
                "{count} is the same, and is kept once",
                "{count} are the same, and are kept once",
                same,
            )
            self._remarks[source.agent].setText(twice if same else ", ".join(source.headings))


class AgentsStep(_Choices):
    def __init__(self, show_changes: Handler) -> None:
        self._show_changes = button(tr("Show the exact changes"), show_changes, "link")
        super().__init__(
            tr("Connect your agents"),
            tr("Each gets your memory when a session starts. You can disconnect at any time."),
            self._show_changes,
        )
        self._agents: Sequence[FoundAgent] = ()
        self._shown: object = None
        self.changed.connect(self._offer_changes)
        self.hide()

    @property
    def chosen(self) -> list[str]:
        return [
            found.status.agent
            for found in self._agents
            if found.can_connect and self._ticks.get(found.status.agent, found.is_suggested)
        ]

    def offer(self, agents: Sequence[FoundAgent], now: float) -> None:
        self._agents = agents
        remarks = [_remark(found, now) for found in agents]
        if (shown := (remarks, self.chosen)) != self._shown:  # or a focused box would be lost
            self._shown = shown
            refill(self._rows, *map(self._row, agents, remarks))
        self.setVisible(bool(agents))
        self._offer_changes()

    def _row(self, found: FoundAgent, remark: str) -> QWidget:
        status = found.status
        is_ticked = status.agent in self.chosen if found.can_connect else status.wired
        choice = self._choice(status.agent, status.name, is_ticked, ElidedLabel(remark))
        choice.setEnabled(found.can_connect)
        return choice

    def _offer_changes(self) -> None:
        self._show_changes.setVisible(bool(self.chosen))


class ReviewStep(WelcomeStep):
    def __init__(self) -> None:
        super().__init__(
            tr("Find what you keep repeating"),
            tr("Your agent reads what you typed. Nothing is saved until you accept it."),
        )
        self._has_messages = False
        self._box = switch(tr("Then offer me a review"), True)
        self.extent = ElidedLabel(tr("Reading logs…"))
        self._rows.addWidget(frame(row(self._box, (self.extent, 1))))

    @property
    def is_wanted(self) -> bool:
        return self._has_messages and self._box.isChecked()

    def offer(self, plan: ReviewPlan) -> None:
        self._has_messages = bool(plan.messages)
        self._box.setEnabled(self._has_messages)
        nothing = tr("There are no new messages to review.")
        self.extent.setText(say(plan.size) if plan.messages else nothing)


def _remark(found: FoundAgent, now: float) -> str:
    if found.status.state != "not_connected":
        return say(found.status.label)
    if untried := untried_note(found.status.agent):
        return say(untried)
    if found.last_used is None:
        return tr("no sessions yet")
    if not found.is_suggested:
        return tr("last used {when}", when=roughly_ago(found.last_used, now))
    return tr("asks you once to trust it") if found.asks_for_trust else ""
