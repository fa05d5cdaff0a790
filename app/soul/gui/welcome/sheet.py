"""Offers the person's own rules and their agents in one step. Nothing is written before that."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.dialogs.change_preview import ChangesDialog
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import centred, column, row, scrolling, tab_in_reading_order
from soul.gui.kit.widgets import FlowingLabel, add_shortcut, button, label
from soul.gui.monitor import ChangeMonitor
from soul.gui.welcome.steps import AgentsStep, ReviewStep, RulesStep
from soul.model.base.messages import Message, SoulError
from soul.model.briefing.reports import FileChange
from soul.model.history.ingest.scanner import ScanFinished
from soul.model.welcome import MachineContents

WIDTH = 720


class WelcomeSheet(QWidget):
    finished = Signal()

    def __init__(self, app: App, monitor: ChangeMonitor) -> None:
        super().__init__()
        self._app = app
        self._welcome = app.soul.welcome
        self._monitor = monitor
        self._sessions: int | None = None  # once the first scan has ended
        self.found = FlowingLabel(role="empty")
        self.folders = Banner()
        self.rules = RulesStep(self._show_rules)
        self.agents = AgentsStep(self._show_changes)
        self.review = ReviewStep()
        self.trouble = Banner()
        self.confirm = button("", self._confirm, "primary")
        self.confirm.setProperty("large", True)
        self._log_folders = ""
        self._arrange()
        add_shortcut(self, "Esc", self.finished.emit)
        for step in (self.rules, self.agents):
            step.changed.connect(self._name_the_step)
        for signal in (monitor.scan_changed, app.projects_listed):
            signal.connect(self._follow_scan)
        app.agents_changed.connect(self._survey)

    def take_keys(self) -> None:
        # The sheet itself has them, so that no stray key connects an agent.
        self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.trouble.tell("")
        self.confirm.setEnabled(False)
        self._follow_scan()
        self._survey()

    def _arrange(self) -> None:
        reads = button(tr("What it reads"), self._toggle_folders, "link")
        heading = label(tr("Say it once, and every agent knows it."), "headline", wrap=True)
        top = column(heading, row(self.found, reads, None, spacing=0), spacing=4)
        parts = (top, self.folders, self.rules, self.agents, self.review)
        steps = scrolling(centred(column(*parts, spacing=10), WIDTH), snug=True)
        steps.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = row(button(tr("Skip"), self.finished.emit, "quiet"), None, self.confirm)
        foot = centred(column(self.trouble, buttons), WIDTH)
        self.setLayout(column(steps, foot, None, spacing=14, margins=(0, 14, 0, 0)))

    def _survey(self) -> None:
        if self.isVisible():
            self._app.reads.run(self, self._welcome.survey, self._take, self._report)

    def _take(self, survey: MachineContents) -> None:
        self._log_folders = ", ".join(map(self._app.short_path, survey.log_folders))
        self.rules.offer(survey.rules)
        self.agents.offer(survey.agents, self._app.soul.storage.clock())
        shown = (step for step in (self.rules, self.agents, self.review) if not step.isHidden())
        for place, step in enumerate(shown, start=1):
            step.set_number(place)
        self._name_the_step()
        self.confirm.setEnabled(True)
        tab_in_reading_order(self)

    def _follow_scan(self) -> None:
        if not self.isVisible():
            return
        scan = self._monitor.scan
        if isinstance(scan, ScanFinished) and scan.sessions != self._sessions:
            self._sessions = scan.sessions
            self._app.reads.run(self.review, self._app.soul.review.plan, self.review.offer)
            self._survey()
        keeps = tr("Its copy stays on this machine, with secrets masked.")
        self.found.setText(f"{self._findings()} {keeps}")

    def _findings(self) -> str:
        if self._sessions is None:
            return tr("Soul is reading your sessions.")
        if not self._sessions:
            return tr("Soul will read your agents' logs once there are some.")
        return tr(
            "Soul found {sessions} in {projects}.",
            sessions=counted("{count} session", "{count} sessions", self._sessions),
            projects=counted("{count} project", "{count} projects", len(self._app.projects)),
        )

    def _name_the_step(self) -> None:
        rule_count, agent_count = self.rules.count, len(self.agents.chosen)
        rules = counted("{count} rule", "{count} rules", rule_count)
        agents = counted("{count} agent", "{count} agents", agent_count)
        if rule_count and agent_count:
            text = tr("Bring in {rules} and connect {agents}", rules=rules, agents=agents)
        elif rule_count:
            text = tr("Bring in {rules}", rules=rules)
        else:
            text = tr("Connect {agents}", agents=agents) if agent_count else tr("Continue")
        self.confirm.setText(text)

    def _toggle_folders(self) -> None:
        named = self._log_folders
        reads = (
            tr("Soul reads {folders}.", folders=named) if named else tr("There are no logs yet.")
        )
        self.folders.tell("" if self.folders.text else reads)

    def _show_rules(self) -> None:
        note = tr("These lines would be added to About You.")
        self._preview(
            tr("Your own rules"), note, partial(self._welcome.preview_rules, self.rules.chosen)
        )

    def _show_changes(self) -> None:
        note = tr(
            "Connecting adds hooks, by which an agent asks Soul for your memory, and Soul's tools."
        )
        changes = partial(self._welcome.preview_connecting, self.agents.chosen)
        self._preview(tr("Connect your agents"), note if self.rules.count else "", changes)

    def _preview(self, title: str, note: str, changes: Callable[[], list[FileChange]]) -> None:
        def show(found: list[FileChange]) -> None:
            dialog = ChangesDialog(self._app, title, found, self.window())
            dialog.arrange((dialog.diff, 1), note=note)
            dialog.show()

        self._app.reads.run(self.trouble, changes, show, self._report)

    def _confirm(self) -> None:
        # The rules come first, so that an agent's first copy of About You has them.
        connect = partial(self._connect, self.agents.chosen)
        self.confirm.setEnabled(False)
        bring_in = partial(self._welcome.bring_in, self.rules.chosen)
        self._app.change(bring_in, self, connect, self._report)

    def _connect(self, agents: list[str]) -> None:
        self._app.writes.run(self, partial(self._welcome.connect, agents), self._end, self._report)
        self._app.writes.after(self._app, self._app.refresh_agents)

    def _end(self, failures: list[Message]) -> None:
        if failures:
            self.trouble.tell("\n".join(map(say, failures)), tone="warning")
            self.take_keys()
            self._survey()
        else:
            self.finished.emit()
            if self.review.is_wanted:
                self._app.review_requested.emit(False)

    def _report(self, error: SoulError) -> None:
        self.trouble.tell(say(error.message), tone="warning")
        self._name_the_step()
        self.confirm.setEnabled(True)
