"""The form for a line's guard, above the past calls that it would have stopped."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.guard_form import GuardForm
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.inline import Styled
from soul.gui.kit.language import say, tr
from soul.gui.kit.rows import Row, RowList
from soul.gui.kit.widgets import as_tooltip, button, choice, label, set_options, set_tone
from soul.gui.kit.workers import delayed
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.text import one_line, shortened
from soul.model.guards.evidence import PastCall
from soul.model.guards.guards import describe
from soul.model.guards.store import Guard
from soul.model.memory.line import Line

PAUSE_MILLISECONDS = 250
LONGEST_RULE, MOST_CALLS = 240, 200


class GuardDialog(Dialog):
    """The form for a guard, which switches it on only once its evidence is on screen."""

    def __init__(
        self, app: App, line: Line, parent: QWidget, card: str = "", draft: Guard | None = None
    ) -> None:
        super().__init__(tr("Guard this rule"), parent, 660, 640)
        self._app = app
        self._guarding = app.soul.guards
        self._line = line
        self._root = line.destination.project
        self._card = card
        self._other = app.project.path if app.project and not self._root else None  # to except
        self.which = choice(tr("Guard"), [])
        self.form = GuardForm(app.project_name(self._other) if self._other else "", self.which)
        self.verdict = label(wrap=True)
        self.calls = RowList(app.theme, tr("Past calls"), padding=6)
        self.gaps = label(role="note", wrap=True, tone="warning")
        self._remove = button(tr("Remove the guard"), self._remove_guard, "quiet")
        self.allow = button(tr("Allow once"), self._allow_once, "quiet")
        self.switch_on = button("", self._switch_on, "primary")
        self.switch_on.setDefault(True)
        rule = reveal_hidden(shortened(Styled.of(line.text).text, LONGEST_RULE))
        where = app.project_name(self._root) if self._root else tr("Every project")
        self.arrange(
            *(self.form, self.verdict, (self.calls, 1), self.gaps),
            buttons=(
                self._remove,
                self.allow,
                None,
                button(tr("Cancel"), self.reject),
                self.switch_on,
            ),
            note=f"“{rule}” · {where}",
        )
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._look_back)
        self.form.edited.connect(self._follow_form)
        self.which.activated.connect(self._fill)
        self.calls.chosen.connect(app.turn_requested.emit)
        self._guards = self._guarding.of_line(line)
        # A rule may name several things. They are switched on one by one, each after its evidence.
        self._drafts = [draft] if draft else [] if self._guards else [*self._guarding.drafts(line)]
        self._list_guards()

    @property
    def _existing(self) -> Guard | None:
        place: int | None = self.which.currentData()
        return None if place is None else self._guards[place]

    @property
    def _guard(self) -> Guard:
        spared = {*(self._existing.except_in if self._existing else ())}
        if self._other:
            spared -= {*self._app.soul.memory.projects.keys_of(self._other)}
            spared |= (
                {self._guarding.key_of(self._other)} if self.form.not_here.isChecked() else set()
            )
        return replace(self.form.guard(self._line.text), except_in=tuple(sorted(spared)))

    def _list_guards(self) -> None:
        options = [(say(describe(guard)), place) for place, guard in enumerate(self._guards)]
        set_options(
            self.which, [*options, (tr("Another guard"), None)], None if self._drafts else 0
        )
        self.form.rows.setRowVisible(self.which, bool(self._guards))
        self._fill()

    def _fill(self) -> None:
        existing = self._existing
        guard = existing or next(iter(self._drafts), Guard(self._line.text))
        keys = self._app.soul.memory.projects.keys_of(self._other) if self._other else ()
        self.form.fill(guard, is_off_here=not {*keys}.isdisjoint(guard.except_in))
        self._remove.setVisible(existing is not None)
        self.allow.setVisible(existing is not None and existing.effect != "tell")
        self.switch_on.setText(tr("Save") if existing else tr("Switch on"))
        self.switch_on.setEnabled(False)
        self._look_back()

    def _follow_form(self) -> None:
        self.switch_on.setEnabled(False)
        self._pause.start()

    def _look_back(self) -> None:
        self._pause.stop()
        gaps = self._app.soul.connections.guard_gaps
        guarding, typed, root = self._guarding, self._guard, self._root

        def look() -> tuple[Guard, Message, list[PastCall], list[Message]]:
            guard = guarding.checked(typed)
            calls = guarding.evidence.past_calls(guard, root)
            return typed, guarding.verdict(guard, root), calls, gaps(guard, root)

        if self.form.is_complete:
            self._app.reads.run(self, look, self._take, self._refuse)
        else:
            self._show(tr("Say what to stop, and you will see the past calls that match."))

    def _take(self, found: tuple[Guard, Message, list[PastCall], list[Message]]) -> None:
        guard, verdict, calls, gaps = found
        if guard == self._guard and self.form.is_complete:
            self._show(say(verdict), calls[:MOST_CALLS], gaps)
            self.switch_on.setEnabled(True)

    def _refuse(self, error: SoulError) -> None:
        self._show(say(error.message), tone="warning")

    def _show(
        self,
        verdict: str,
        calls: Sequence[PastCall] = (),
        gaps: Sequence[Message] = (),
        tone: str = "",
    ) -> None:
        self.verdict.setText(verdict)
        set_tone(self.verdict, tone)
        self.calls.show_rows(map(self._row, calls), -1)
        for place, call in enumerate(calls):
            self.calls.item(place).setToolTip(as_tooltip(call.what))
        self.gaps.setText("\n".join(map(say, gaps)))
        self.gaps.setVisible(bool(gaps))

    def _row(self, call: PastCall) -> Row:
        project = Path(call.project).name if call.project else ""
        facts = (agent_name(call.agent), project, self._app.ago(call.at), call.request)
        asked = tr("You asked for it") if call.was_requested else ""
        return Row(call.turn, one_line(call.what), " · ".join(filter(None, facts)), asked)

    def _switch_on(self) -> None:
        old = self._existing
        root = None if old and not old.project else self._root  # a line may be in two places
        settle = partial(self._app.soul.inbox.store.decide, self._card, "accepted")
        add = partial(self._guarding.add, self._guard, root, old, settle if self._card else None)
        self.switch_on.setEnabled(False)
        self._app.change(add, self, self._go_on, self.report)

    def _go_on(self) -> None:
        self._drafts, self._card = self._drafts[1:], ""
        if self._drafts:
            self._guards = self._guarding.of_line(self._line)
            self._list_guards()
        else:
            self.accept()

    def _allow_once(self) -> None:
        if guard := self._existing:
            self._app.allow_once(guard.id)
            self.accept()

    def _remove_guard(self) -> None:
        if guard := self._existing:
            self._app.change(
                partial(self._guarding.remove, guard.id), self, self.accept, self.report
            )
