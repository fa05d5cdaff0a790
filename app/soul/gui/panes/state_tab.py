"""SESSION_STATE.md as a form. Only the fields that the person changed are written."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from soul.gui.app import App
from soul.gui.dialogs.change_preview import ChangePreview
from soul.gui.documents import AUTOSAVE_MILLISECONDS, Unsaved
from soul.gui.editor.markdown_edit import MarkdownEdit
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column, form, frame, row
from soul.gui.kit.widgets import (
    ENTER_KEYS,
    add_action,
    button,
    choice,
    menu_button,
    on_keys,
    set_options,
)
from soul.gui.kit.workers import delayed
from soul.gui.panes.steps_list import StepsList
from soul.gui.statuses import status_names
from soul.model.agents.registry import SPECS
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_file
from soul.model.base.text import short_id
from soul.model.briefing.reports import AgentStatus, FileChange
from soul.model.history.history import start_command
from soul.model.memory.sharing import keep_out_of_git, sharing_of
from soul.model.projects.project import Project
from soul.model.state.discovery import Discovered
from soul.model.state.draft import StateDraft
from soul.model.state.session_states import add_rules, has_rules

MOST_ROWS = 5


class WrappingField(QTextEdit):
    """A field for one line of text that grows downward rather than scroll sideways."""

    edited = Signal(str)  # by the person

    def __init__(self, name: str) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True, placeholderText=name)
        self.setProperty("role", "field")
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.textChanged.connect(lambda: self.edited.emit(self.text()))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        on_keys(self, ENTER_KEYS, self.focusNextChild)

    def text(self) -> str:
        return self.toPlainText().replace("\n", " ")

    def setText(self, text: str) -> None:
        with QSignalBlocker(self):
            self.setPlainText(text)

    def _fit(self) -> None:
        tallest = (
            MOST_ROWS * self.fontMetrics().lineSpacing() + 2 * self.document().documentMargin()
        )
        height = min(self.document().size().height(), tallest)
        self.setFixedHeight(math.ceil(height) + 2 * self.frameWidth())


class StateTab(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._draft: StateDraft | None = None
        self._drafts: dict[Path, StateDraft] = {}  # one for each file, as its save may be queued
        self._composing = False
        self._queued_saves = 0
        self._done_before: dict[str, str] = {}  # the last action, for each step that replaced it
        self.banner = Banner()
        self.files = choice(tr("Folder"), [])
        self.task = WrappingField(tr("What is being worked on"))
        self.status = choice(tr("Status"), [])
        self.last_action = WrappingField(tr("What was done last"))
        self.steps = StepsList()
        self.body = MarkdownEdit(app.theme, tr("Context"))
        self.body.hint = tr("Write what the next session needs to know.")
        self.rules = button(tr("Ask agents to keep it current"), self._add_rules, "quiet")
        self.rules.setToolTip(tr("Tells agents, in the Team file, to keep this current."))
        fields = form(
            (tr("Task"), self.task),
            (tr("Status"), self.status),
            (tr("Last action"), self.last_action),
            (tr("Next steps"), self.steps),
        )
        page = frame(column(self.body, margins=(6, 4, 2, 4)), "card")
        self.onward = menu_button(tr("Continue in another agent"), self._offer_agents, "primary")
        self.command, self.git_offer = Banner(), Banner()
        footer = row(self.onward, None, self.rules)
        self._form = frame(column(fields, (page, 1), footer))
        self.setLayout(
            column(self.banner, self.files, (self._form, 1), self.command, self.git_offer)
        )
        self._autosave = delayed(self, AUTOSAVE_MILLISECONDS, self._save_when_calm)
        self.task.edited.connect(partial(self._edit, "task"))
        self.last_action.edited.connect(partial(self._edit, "last_action"))
        self.status.activated.connect(lambda: self._edit("status", self.status.currentData()))
        self.steps.edited.connect(lambda: self._edit("next_steps", self.steps.steps))
        self.steps.ticked.connect(self._note_done)
        self.body.edited.connect(self._edit_body)
        self.body.composing_changed.connect(self._note_composing)
        self.files.activated.connect(lambda: self._open(self.files.currentData()))
        app.documents.saving.connect(self.steps.add_typed_step)
        app.documents.saving.connect(self.save)
        app.documents.listing_unsaved.connect(self._add_unsaved)

    def show_project(self, project: Project) -> None:
        own = self._app.soul.states.own_file(project.path)
        self._offer_files([own])
        self._open(own)
        # The state needs no database, so its failure is no news here.
        find = partial(self._app.soul.discovery.state_files, project.path)
        self._app.reads.run(self, find, self._offer_files, lambda _: None)
        self.command.tell("")
        self.git_offer.tell("")
        if not self._app.window_state.contains(_offer_key(own)):
            self._app.reads.run(self.git_offer, partial(_if_loose, own), self._ask_about_git)

    def follow(self) -> None:
        """Show what is on disk, apart from the fields being typed in."""
        draft = self._draft
        is_calm = not (self._composing or self._queued_saves)
        if draft and is_calm and (draft.refresh() or draft.body.shown != draft.body.text):
            self._show()

    def save(self) -> None:
        self._autosave.stop()
        if self._draft and (self._draft.unsaved or self._queued_saves):
            self._queued_saves += 1
            self._app.writes.run(self, self._draft.save, self._finish_saving, self._report)

    def preview_refresh(self) -> None:
        self.save()
        if self._draft:  # in the queue, so that it starts from what was just typed
            self._app.writes.run(self, partial(self._discover, self._draft.path), self._offer)

    def _offer_agents(self, menu: QMenu) -> None:
        for status in self._app.agents:
            if status.state != "not_found" and SPECS[status.agent].prompt_arguments is not None:
                add_action(menu, status.name, partial(self._hand_to, status))
        menu.addSeparator()
        add_action(menu, tr("Only refresh the state…"), self.preview_refresh)

    def _hand_to(self, agent: AgentStatus) -> None:
        if self._draft is None:
            return
        app, path = self._app, self._draft.path
        command = start_command(agent.agent, path)
        QGuiApplication.clipboard().setText(command)
        copied = tr("Paste the copied command into a terminal.")
        self.command.tell(command, [(tr("OK"), self.command.hide)])

        def refresh() -> Message:
            why_not = app.soul.discovery.hand_over(path)
            return Message("{cause}", cause=f"{say(why_not)} {copied}" if why_not else copied)

        news = tr("The state is refreshed. {copied}", copied=copied)
        app.change(refresh, self, self.follow, news=lambda: news)

    def _ask_about_git(self, file: Path | None) -> None:
        if file:
            answers = [
                (tr("Keep it out"), partial(self._answer, file, keep_out=True)),
                (tr("No"), partial(self._answer, file, keep_out=False)),
            ]
            question = tr("{name} shows in git status. Keep it out of git?", name=file.name)
            self.git_offer.tell(question, answers)

    def _answer(self, file: Path, *, keep_out: bool) -> None:
        self._app.window_state.setValue(_offer_key(file), True)
        self.git_offer.tell("")
        if keep_out:
            self._app.change(partial(keep_out_of_git, self._app.soul.memory, file))

    def _discover(self, path: Path) -> tuple[Discovered, FileChange]:
        found = self._app.soul.discovery.preview(path)
        return found, FileChange(path, self._app.soul.discovery.diff(found))

    def _offer(self, discovery: tuple[Discovered, FileChange]) -> None:
        found, change = discovery
        apply = partial(self._app.soul.discovery.apply, found)
        ChangePreview(self._app, tr("Refresh the state"), [change], apply, self).show()

    def _offer_files(self, files: list[Path]) -> None:
        current = self._draft and self._draft.path
        set_options(self.files, [(self._app.short_path(path), path) for path in files], current)
        self.files.setVisible(len(files) > 1)

    def _add_unsaved(self, found: list[Unsaved]) -> None:
        for draft in self._drafts.values():
            if draft.unsaved:
                found.append(Unsaved(draft.path, draft.typed_text, draft.problem))

    def _finish_saving(self, _: None) -> None:
        self._queued_saves -= 1
        self._show()

    def _report(self, error: SoulError) -> None:
        self._queued_saves -= 1
        self.banner.tell(say(error.message), [(tr("Try again"), self.save)], "warning")

    def _open(self, path: Path) -> None:
        self.save()
        if self._draft is None or self._draft.path != path:
            if path not in self._drafts:
                self._drafts[path] = StateDraft(self._app.soul.storage, self._app.soul.states, path)
            self._draft = self._drafts[path]
            self.steps.clear()
            self.body.load(self._draft.body.show())
        self.follow()
        self._show()
        self.save()  # a draft may have come back

    def _show(self) -> None:
        if self._draft is None:
            return
        fields, state = self._draft.fields, self._draft.state
        for widget, text in ((self.task, fields.task), (self.last_action, fields.last_action)):
            if widget.text() != text and not (widget.hasFocus() and widget.text().strip() == text):
                widget.setText(text)
        statuses = status_names()
        statuses.setdefault(fields.status, fields.status or "—")
        set_options(self.status, [(name, key) for key, name in statuses.items()], fields.status)
        self.steps.show_steps(fields.next_steps)
        if not self._composing:
            self.body.catch_up(self._draft.body.show())
        self._form.setEnabled(state.error is None)
        project = self._app.project
        self.rules.setVisible(
            project is not None
            and not has_rules(self._app.documents.open(project.memory_file).model.text)
        )
        if fault := state.error or next(iter(state.problems), None):
            text = tr("Line {line}: {cause}", line=fault.line, cause=fault.cause)
            open_file = partial(self._app.file_requested.emit, state.path, fault.line - 1)
            self.banner.tell(text, [(tr("Open the file"), open_file)], "warning")
        elif state.exists and not state.is_empty and self._app.soul.states.is_stale(state):
            when = self._app.ago(state.changed_at)
            self.banner.tell(tr("Stale: last updated {when}. Agents are told so.", when=when))
        else:
            self.banner.tell("")

    def _edit(self, key: str, value: str | tuple[str, ...]) -> None:
        if self._draft:
            self._draft.edit(key, value)
            self._autosave.start()

    def _note_done(self, step: str, is_done: bool) -> None:
        """Make a ticked step the last action, in place of a next step."""
        last = self.last_action.text()
        if is_done:
            self._done_before[step], last = last, step
        elif last == step:
            last = self._done_before.get(step, "")
        self.last_action.setText(last)
        self._edit("last_action", last)

    def _edit_body(self, text: str) -> None:
        if self._draft:
            self._draft.body.edit(text)
            self._autosave.start()

    def _note_composing(self, composing: bool) -> None:
        self._composing = composing

    def _save_when_calm(self) -> None:
        if self._composing:
            self._autosave.start()
        else:
            self.save()

    def _add_rules(self) -> None:
        if project := self._app.project:
            self._app.change(partial(add_rules, self._app.soul.memory, project.path))
            self._app.writes.after(self, self._show)


def _if_loose(file: Path) -> Path | None:
    return file if is_file(file) and sharing_of(file) == "untracked" else None


def _offer_key(file: Path) -> str:
    return f"dismissed/state-{short_id(str(file))}"
