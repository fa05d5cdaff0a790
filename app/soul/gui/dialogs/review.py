"""The one place where a model is given past text: to find rules, tidy or answer a question."""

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
from soul.gui.reviews import Reviews
from soul.model.base.messages import Message, SoulError
from soul.model.review.messages import REQUEST, TIDY_REQUEST, Scope
from soul.model.review.planning import ReviewPlan

PERIODS = (7, 30, 90)  # days


class ReviewDialog(Dialog):
    def __init__(self, app: App, parent: QWidget) -> None:
        super().__init__(tr("Review"), parent, 680, 530)
        self._app = app
        self.rules = RulesPage(app, self._choose_model)
        self.tidy = TidyPage(app)
        self.reflect = ReflectPage(app, self, self._choose_model)
        self.tabs = tabs(
            tr("Review"), (tr("Find rules"), tr("Tidy memory"), tr("Ask about past work"))
        )
        pages = QStackedWidget()
        for page in (self.rules, self.tidy, self.reflect):
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.arrange(self.tabs, (pages, 1))
        if app.reviews.status.is_tidying and app.reviews.status.state == "open":
            self.show_tidying()

    def show_tidying(self) -> None:
        self.tabs.setCurrentIndex(1)

    def _choose_model(self) -> None:
        settings = SettingsDialog(self._app, self)
        settings.tabs.setCurrentIndex(settings.tabs.count() - 1)
        settings.show()


class Progress(QWidget):
    """How far the review is, if it is of this page's kind."""

    def __init__(self, reviews: Reviews, *, tidying: bool) -> None:
        super().__init__()
        self._reviews = reviews
        self._tidying = tidying
        self.news = label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Review"))
        self._stop = button(tr("Stop"), reviews.stop)
        self.setLayout(column(row((self.news, 1), self._stop), self._bar, spacing=14))
        reviews.changed.connect(self._show)
        self._show()

    @property
    def is_open(self) -> bool:
        return self._reviews.status.is_open_for(tidying=self._tidying)

    def _show(self) -> None:
        status, trouble = self._reviews.status, self._reviews.trouble
        news = [tr("The review is done.")] if status.state == "done" else []
        news += [say(status.progress), *([say(trouble)] if trouble else [])]
        self.news.setText(" ".join(news))
        set_tone(self.news, "warning" if trouble else "")
        self.setHidden(status.state == "none" or status.is_tidying != self._tidying)
        self._bar.setRange(0, max(status.messages, 1))
        self._bar.setValue(status.read)
        self._bar.setVisible(self.is_open)
        self._stop.setVisible(self.is_open)


class TidyPage(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        watched = [(project.title, project.path) for project in app.projects if project.watched]
        self.project = choice(tr("Project"), watched, app.project and app.project.path)
        self.progress = Progress(app.reviews, tidying=True)
        self._copy = button("", self._open_and_copy, "primary")
        what = tr(
            "Your agent reads this project's memory files, your own and the agents' notes, and "
            "proposes small edits. Soul checks each one, and you accept them one at a time."
        )
        how = tr("Paste this line into an agent in that project, or just ask it to tidy with Soul.")
        next_step = row((label(how, "note", wrap=True), 1), self._copy)
        agent = _section(tr("With your agent"), _banner(TIDY_REQUEST), next_step)
        parts = (label(what, "empty", wrap=True), row(self.project, None), self.progress, agent)
        self.setLayout(column(*parts, None, spacing=14))
        app.reviews.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        is_open = self.progress.is_open
        if is_open:
            root = self._app.reviews.status.scope.project
            self.project.setCurrentIndex(self.project.findData(root))
        self.project.setEnabled(not is_open)
        self._copy.setText(tr("Copy") if is_open else tr("Start and copy"))
        self._copy.setEnabled(bool(self.project.count()) and not self._app.reviews.is_running)

    def _open_and_copy(self) -> None:
        if not self.progress.is_open:
            self._app.documents.save_all()
            self._app.reviews.start_tidying(self.project.currentData())
        QGuiApplication.clipboard().setText(say(TIDY_REQUEST))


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
        self.progress = Progress(reviews, tidying=False)
        self._copy = button("", self._open_and_copy, "primary")
        self._next_step = label(role="note", wrap=True)
        self.disclosure = label(role="note", wrap=True)
        self._send = button("", self._send_to_model)
        self._choices = frame(column(row(self.project, self.period, None), self.extent))
        what = tr(
            "A capable model reads the messages that you typed, newest first and with secrets "
            "masked, and proposes the rules in them. Nothing is saved until you accept it."
        )
        request = _banner(REQUEST)
        self.setLayout(
            column(
                *(label(what, "empty", wrap=True), self._choices, self.progress),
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
        app.agents_changed.connect(self._show)
        reviews.refresh()
        self._follow_review()

    @property
    def _scope(self) -> Scope:
        return Scope(self.project.currentData(), self.period.currentData())

    def _follow_review(self) -> None:
        self._show()
        if not self.progress.is_open:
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
        reviews, is_open = self._reviews, self.progress.is_open
        self._choices.setVisible(not is_open)
        can_begin = bool(is_open or self._unread) and not reviews.is_running
        self._copy.setEnabled(can_begin)
        self._copy.setText(tr("Copy") if is_open else tr("Start and copy"))
        self._next_step.setText(
            tr(
                "Paste this line into any connected agent. "
                "For one project, it is enough to say there: “review this project with Soul”."
            )
            if any(agent.wired for agent in self._app.agents)
            else tr(
                "No agent is connected yet. Connect one under View › Agents, then paste this line."
            )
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


def _banner(request: Message) -> QWidget:
    return frame(row(label(say(request), wrap=True), margins=(12, 8, 12, 8)), "banner")


def _section(title: str, *parts: Part) -> QVBoxLayout:
    return column(label(title, "title"), *parts, margins=(0, 8, 0, 0))
