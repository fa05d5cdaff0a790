"""Runs reflection, once the person has seen what is sent where."""

from functools import partial
from threading import Event

from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget

from soul.gui.app import App
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import number, say, tr
from soul.gui.kit.layouts import column, refill, row
from soul.gui.kit.widgets import ElidedLabel, Handler, button, choice, field, label
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import SoulError
from soul.model.reflection.outcome import PRESETS, Outcome, Progress

MOST_CITATIONS = 6


class ReflectPage(QWidget):
    def __init__(self, app: App, dialog: Dialog, choose_model: Handler) -> None:
        super().__init__()
        self._dialog = dialog
        self._set_up = choose_model
        self._app = app
        self._reflection = app.reflection
        self._cancel = Event()
        self._is_running = False
        self.task = field(tr("Find what I keep correcting and tidy my inbox"), role="large")
        here = [(app.project.title, app.project.path)] if app.project else []
        self.scope = choice(tr("Project"), [*here, (tr("All projects"), None)], here and here[0][1])
        presets = [(say(preset.label), name) for name, preset in PRESETS.items()]
        own = [] if self._reflection.preset else [(tr("My settings"), None)]
        self.preset = choice(tr("Depth"), own + presets, self._reflection.preset)
        self.disclosure = label(role="note", wrap=True)
        self.progress = ElidedLabel(role="")
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._busy.setAccessibleName(tr("Ask about past work"))
        self.answer = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.answer.setAccessibleName(tr("Results"))
        self.answer.setPlaceholderText(tr("The answer, and the cards that it changed, show here."))
        self._citations = row(spacing=2)
        self.start = button("", self._start, "primary")
        self.task.returnPressed.connect(self._start)
        self._model = button(tr("Model…"), self._set_up, "quiet")
        self.stop = button(tr("Cancel"), self._cancel.set)
        note = tr("A model of your choice studies past turns. It can only propose; you decide.")
        self.setLayout(
            column(
                *(label(note, "empty", wrap=True), self.task, row(self.scope, self.preset, None)),
                *(self.disclosure, self.progress, self._busy, (self.answer, 1), self._citations),
                row(self._model, None, self.stop, self.start),
                spacing=12,
            )
        )
        app.reflection_progressed.connect(self._show_progress)
        dialog.finished.connect(self._cancel_run)
        app.closing.connect(self._cancel_run)
        app.settings_changed.connect(self._show_readiness)
        self._show_readiness()

    def _show_readiness(self) -> None:
        is_running, reflection = self._is_running, self._reflection
        self._busy.setVisible(is_running)
        self.progress.setVisible(bool(self.progress.text()))
        self._model.setVisible(reflection.is_set_up)
        self.stop.setVisible(is_running)
        self.start.setVisible(not is_running)
        self.start.setText(tr("Agree and send") if reflection.needs_agreement else tr("Run"))
        try:
            self.disclosure.setText(say(reflection.disclosure()))
        except SoulError:
            self.disclosure.setText(tr("Nothing is sent until you choose a model and agree."))
            self.start.setText(tr("Choose a model…"))

    def _start(self) -> None:
        if not self._reflection.is_set_up:
            self._set_up()
        elif not self._is_running:
            self._is_running = True
            self._cancel.clear()
            self._dialog.banner.tell("")
            self._app.documents.save_all()
            self._app.writes.run(self, self._reflection.agree, self._run, self._fail)
            self._show_progress(Progress())
            self._show_readiness()

    def _run(self, _: None) -> None:
        run = partial(
            self._reflection.run,
            *(self.task.text(), self.scope.currentData()),
            *(self._app.reflection_progressed.emit, self._cancel),
            preset=self.preset.currentData(),
        )
        self._app.model_runs.run(self, run, self._show_outcome, self._fail)

    def _show_progress(self, progress: Progress) -> None:
        phase = tr("Thinking") if progress.phase == "thinking" else tr("Acting")
        doing = say(progress.waiting) if progress.waiting else progress.focus
        self.progress.setText(" · ".join(filter(None, [phase, _counts(progress), doing])))

    def _show_outcome(self, outcome: Outcome) -> None:
        self._is_running = False
        self.progress.setText(_counts(outcome.progress))
        changes = "\n".join(f"• {say(change.description)}" for change in outcome.changes)
        self.answer.setPlainText(reveal_hidden(f"{outcome.answer}\n\n{changes}".strip()))
        links = (
            button(
                tr("Turn {number}", number=turn),
                partial(self._app.turn_requested.emit, turn),
                "link",
            )
            for turn in outcome.cited[:MOST_CITATIONS]
        )
        refill(self._citations, *links, None)
        self._dialog.banner.tell(
            say(outcome.message), tone="warning" if outcome.ending == "failed" else ""
        )
        self._show_readiness()

    def _fail(self, error: SoulError) -> None:
        self._is_running = False
        self._dialog.report(error)
        self._show_readiness()

    def _cancel_run(self) -> None:
        self._cancel.set()


def _counts(progress: Progress) -> str:
    return tr(
        "Rounds {rounds} · recalls {recalls} · tokens {tokens}",
        rounds=progress.rounds,
        recalls=progress.recalls,
        tokens=number(progress.tokens),
    )
