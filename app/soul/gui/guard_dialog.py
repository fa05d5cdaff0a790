"""The form for a line's guard, above the past calls that it would have stopped."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import form
from soul.gui.kit.rows import Row, RowList
from soul.gui.kit.widgets import as_tooltip, button, choice, field, label, set_options, set_tone
from soul.gui.kit.workers import delayed
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.text import one_line, shortened
from soul.model.guards.evidence import PastCall
from soul.model.guards.guards import describe, would_have_stopped
from soul.model.guards.store import Guard
from soul.model.memory.line import Line

PAUSE_MILLISECONDS = 250
LONGEST_RULE, MOST_CALLS = 240, 200


class GuardDialog(Dialog):
    """The form for a guard, which switches it on only once its evidence is on screen."""

    def __init__(self, app: App, line: Line, parent: QWidget, card: str = "") -> None:
        super().__init__(tr("Guard this rule"), parent, 620, 560)
        self._app = app
        self._guarding = app.soul.guards
        self._line = line
        self._root = line.destination.project
        self._card = card
        self.which = choice(tr("Guard"), [])
        self.kind = choice(
            tr("Applies to"), [(tr("A command"), False), (tr("Writing to files"), True)]
        )
        self.command = field(tr("A program and its first words, such as git push"))
        self.containing = field(tr("Any text; empty for every such command"))
        self.files = field(tr("A name or a glob, such as .env or db/migrations/*"))
        self.asks = choice(
            tr("Then"), [(tr("Refuse, and tell the agent the rule"), False), (tr("Ask me"), True)]
        )
        self._form: QFormLayout = form(
            (tr("Guard"), self.which),
            (tr("Applies to"), self.kind),
            (tr("Command"), self.command),
            (tr("Containing"), self.containing),
            (tr("Files"), self.files),
            (tr("Then"), self.asks),
        )
        self.verdict = label(wrap=True)
        self.calls = RowList(app.theme, tr("Past calls"), padding=6)
        self.gaps = label(role="note", wrap=True, tone="warning")
        self._remove = button(tr("Remove the guard"), self._remove_guard, "quiet")
        self.switch_on = button("", self._switch_on, "primary")
        self.switch_on.setDefault(True)
        rule = reveal_hidden(shortened(line.text.replace("**", ""), LONGEST_RULE))
        where = app.project_name(self._root) if self._root else tr("Every project")
        self.arrange(
            *(self._form, self.verdict, (self.calls, 1), self.gaps),
            buttons=(self._remove, None, button(tr("Cancel"), self.reject), self.switch_on),
            note=f"“{rule}” · {where}",
        )
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._look_back)
        for text in (self.command, self.containing, self.files):
            text.textEdited.connect(self._follow_form)
        for chooser in (self.kind, self.asks):
            chooser.activated.connect(self._follow_form)
        self.which.activated.connect(self._fill)
        self.calls.chosen.connect(app.turn_requested.emit)
        self._guards = self._guarding.of_line(line)
        # A rule may name several things. They are switched on one by one, each after its evidence.
        self._drafts = [] if self._guards else list(self._guarding.drafts(line))
        self._list_guards()

    @property
    def _existing(self) -> Guard | None:
        place: int | None = self.which.currentData()
        return None if place is None else self._guards[place]

    @property
    def _guard(self) -> Guard:
        rule, ask = self._line.text, self.asks.currentData()
        if self.kind.currentData():
            return Guard(rule, write=self.files.text(), ask=ask)
        return Guard(rule, self.command.text(), self.containing.text().strip(), ask=ask)

    def _list_guards(self) -> None:
        options = [(say(describe(guard)), place) for place, guard in enumerate(self._guards)]
        set_options(
            self.which, [*options, (tr("Another guard"), None)], None if self._drafts else 0
        )
        self._form.setRowVisible(self.which, bool(self._guards))
        self._fill()

    def _fill(self) -> None:
        guard = self._existing or next(iter(self._drafts), Guard(self._line.text))
        self.kind.setCurrentIndex(bool(guard.write))
        self.asks.setCurrentIndex(guard.ask)
        self.command.setText(guard.command)
        self.containing.setText(guard.containing)
        self.files.setText(guard.write)
        self._remove.setVisible(self._existing is not None)
        self.switch_on.setText(tr("Save") if self._existing else tr("Switch on"))
        self._follow_form()
        (self.files if guard.write else self.command).setFocus()
        self._look_back()

    def _follow_form(self) -> None:
        names_files = self.kind.currentData()
        for text in (self.command, self.containing, self.files):
            self._form.setRowVisible(text, (text is self.files) == names_files)
        self.switch_on.setEnabled(False)
        self._pause.start()

    def _look_back(self) -> None:
        self._pause.stop()
        gaps = self._app.soul.connections.guard_gaps
        guarding, typed, root = self._guarding, self._guard, self._root

        def look() -> tuple[Guard, list[PastCall], list[Message]]:
            guard = guarding.checked(typed)
            return typed, guarding.evidence.past_calls(guard, root), gaps(guard, root)

        if (typed.command + typed.write).strip():
            self._app.reads.run(self, look, self._take, self._refuse)
        else:
            self._show(tr("Say what to stop, and you will see the past calls that match."))

    def _take(self, found: tuple[Guard, list[PastCall], list[Message]]) -> None:
        guard, calls, gaps = found
        if guard == self._guard:
            self._show(say(would_have_stopped(len(calls))), calls[:MOST_CALLS], gaps)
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

    def _remove_guard(self) -> None:
        if guard := self._existing:
            self._app.change(
                partial(self._guarding.remove, guard.id), self, self.accept, self.report
            )
