"""The one place where a model is given past text: to find rules, or to answer a question."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QVBoxLayout, QWidget

from soul.gui.app import App
from soul.gui.dialogs.reflect import ReflectPage
from soul.gui.dialogs.settings import SettingsDialog
from soul.gui.kit.dialog import Dialog
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import Part, column, frame, row
from soul.gui.kit.widgets import Handler, button, choice, label, set_tone, tabs
from soul.model.base.messages import SoulError
from soul.model.review.messages import REQUEST, Scope
from soul.model.review.review import ReviewPlan

PERIODS = (7, 30, 90)  # days


class ReviewDialog(Dialog):
    def __init__(self, app: App, parent: QWidget) -> None:
        super().__init__(tr("Review"), parent, 680, 530)
        self._app = app
        self.rules = RulesPage(app, self._choose_model)
        self.reflect = ReflectPage(app, self, self._choose_model)
        self.tabs = tabs(tr("Review"), (tr("Find rules"), tr("Ask about past work")))
        pages = QStackedWidget()
        pages.addWidget(self.rules)
        pages.addWidget(self.reflect)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.arrange(self.tabs, (pages, 1))

    def _choose_model(self) -> None:
        settings = SettingsDialog(self._app, self)
        settings.tabs.setCurrentIndex(settings.tabs.count() - 1)
        settings.show()


class RulesPage(QWidget):
    def __init__(self, app: App, choose_model: Handler) -> None:
        super().__init__()
        self._app = app
        self._reviews = reviews = app.reviews
        self._choose_model = choose_model
        self._unread = 0
        watched = [(project.title, project.path) for project in app.projects if project.watched]
        self.project = choice(tr("Project"), [(tr("All projects"), None), *watched])
        periods = [(counted("Last {count} day", "Last {count} days", n), n) for n in PERIODS]
        self.period = choice(tr("Period"), [(tr("Any time"), 0), *periods], 0)
        self.extent = label(wrap=True)
        self.progress = label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Review"))
        self._stop = button(tr("Stop"), reviews.stop)
        self._copy = button("", self._open_and_copy, "primary")
        self._next_step = label(role="note", wrap=True)
        self.disclosure = label(role="note", wrap=True)
        self._send = button("", self._send_to_model)
        self._choices = frame(column(row(self.project, self.period, None), self.extent))
        what = tr(
            "A capable model reads the messages that you typed, newest first and with secrets "
            "masked, and proposes the rules in them. Nothing is saved until you accept it."
        )
        request = frame(row(label(say(REQUEST), wrap=True), margins=(12, 8, 12, 8)), "banner")
        self.setLayout(
            column(
                *(label(what, "empty", wrap=True), self._choices),
                *(row((self.progress, 1), self._stop), self._bar),
                _section(tr("With your agent"), request, row((self._next_step, 1), self._copy)),
                _section(tr("With your own endpoint"), row((self.disclosure, 1), self._send)),
                None,
                spacing=14,
            )
        )
        for chooser in (self.project, self.period):
            chooser.currentIndexChanged.connect(self._count)
        reviews.changed.connect(self._follow_review)
        app.settings_changed.connect(self._show)
        reviews.refresh()
        self._follow_review()

    @property
    def _scope(self) -> Scope:
        return Scope(self.project.currentData(), self.period.currentData())

    def _follow_review(self) -> None:
        self._show()
        if self._reviews.status.state != "open":
            self._count()

    def _count(self) -> None:
        plan = partial(self._app.soul.review.plan, self._scope)
        self._app.reads.run(self, plan, self._take_plan, self._take_refusal)

    def _take_plan(self, plan: ReviewPlan) -> None:
        self._unread = plan.messages
        lines = [say(plan.size) if plan.messages else tr("There are no new messages to review.")]
        lines += [tr("Older messages wait for the next review.")] if plan.leaves_more else []
        self.extent.setText("\n".join(lines))
        self._show()

    def _take_refusal(self, error: SoulError) -> None:
        self._unread = 0
        self.extent.setText(say(error.message))
        self._show()

    def _show(self) -> None:
        reviews, status = self._reviews, self._reviews.status
        is_open = status.state == "open"
        self._choices.setVisible(not is_open)
        news = [tr("The review is done.")] if status.state == "done" else []
        news += [say(status.progress), *([say(reviews.trouble)] if reviews.trouble else [])]
        self.progress.setText(" ".join(news))
        set_tone(self.progress, "warning" if reviews.trouble else "")
        self.progress.setVisible(status.state != "none")
        self._bar.setRange(0, max(status.messages, 1))
        self._bar.setValue(status.read)
        self._bar.setVisible(is_open)
        self._stop.setVisible(is_open)
        can_begin = bool(is_open or self._unread) and not reviews.is_running
        self._copy.setEnabled(can_begin)
        self._copy.setText(tr("Copy") if is_open else tr("Start and copy"))
        self._next_step.setText(
            tr("Paste this line into any connected agent. Soul does not start one itself.")
            if any(agent.wired for agent in self._app.agents)
            else tr("No agent is connected yet. Connect one under Agents, then paste this line.")
        )
        self._show_endpoint(can_begin)

    def _show_endpoint(self, can_begin: bool) -> None:
        reflection = self._app.reflection
        self._send.setEnabled(can_begin or not reflection.is_set_up)
        self._send.setText(tr("Agree and send") if reflection.needs_agreement else tr("Run"))
        try:
            self.disclosure.setText(say(reflection.review_disclosure()))
        except SoulError:
            self.disclosure.setText(tr("Nothing is sent until you choose a model and agree."))
            self._send.setText(tr("Choose a model…"))

    def _open_and_copy(self) -> None:
        self._reviews.start(self._scope)
        QGuiApplication.clipboard().setText(say(REQUEST))

    def _send_to_model(self) -> None:
        if self._app.reflection.is_set_up:
            self._reviews.agree_and_run(self._scope)
        else:
            self._choose_model()


def _section(title: str, *parts: Part) -> QVBoxLayout:
    return column(label(title, "title"), *parts, margins=(0, 8, 0, 0))
