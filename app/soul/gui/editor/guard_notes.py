"""Shows on each line whether it is guarded or could be, and how often it has been broken."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.editor.line_tags import LineTags, Tag
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.widgets import Handler, button, set_tip, set_tone
from soul.gui.kit.workers import delayed
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import shortened
from soul.model.guards.guards import describe
from soul.model.guards.notes import Annotation, Annotations, Annotator
from soul.model.guards.store import Guard
from soul.model.memory.line import Line

PAUSE_MILLISECONDS = 400
LONGEST_RULE = 80


class GuardNotes(Banner):
    """Shows guards beside their lines, and as a banner when a guard's line is gone."""

    def __init__(self, app: App, edit: BoundEdit, tags: LineTags) -> None:
        super().__init__()
        self._app = app
        self._edit = edit
        self._tags = tags
        self._source: object = None  # the document that the notes are on
        self._annotator: Annotator | None = None
        self._notes = Annotations()
        self._offered: Annotation | None = None
        self._pause = delayed(self, PAUSE_MILLISECONDS, self._read)
        edit.followed.connect(self._read_soon)
        edit.typed.connect(self._pause.stop)
        edit.line_changed.connect(self._follow_cursor)
        for signal in (app.store_changed, app.guards_changed, app.time_passed):
            signal.connect(self._read_soon)
        app.theme.changed.connect(self._show)

    def guard_this_rule(self) -> None:
        """Open the guard form for the cursor's line, filled in if there is a draft."""
        annotator = self._current_annotator()
        if line := annotator and annotator.line_at(self._edit.line):
            self._open(line)
        else:
            self._app.toast(tr("Put the cursor on the rule that you want to guard."))

    def _read_soon(self) -> None:
        if self._source is not self._edit.source:
            self._source, self._annotator, self._notes = self._edit.source, None, Annotations()
            self._show()
        self._pause.start_if_idle()  # a scan would put it off for as long as it runs

    def _current_annotator(self) -> Annotator | None:
        source, text = self._edit.source, self._edit.text
        if source is None or (self._annotator and self._annotator.text == text):
            return self._annotator
        return Annotator(self._app.soul.guards, text, source.path, self._edit.destination)

    def _read(self) -> None:
        if annotator := self._current_annotator():
            take = partial(self._take, self._edit.source, annotator)
            # A broken database is reported elsewhere.
            self._app.reads.run(self, annotator.notes, take, lambda _: None)

    def _take(self, source: object, annotator: Annotator, notes: Annotations) -> None:
        is_current = (source, annotator.text) == (self._edit.source, self._edit.text)
        if is_current and (annotator, notes) != (self._annotator, self._notes):
            self._annotator, self._notes = annotator, notes
            self._show()
            self._tags.settle("guards")

    def _follow_cursor(self) -> None:
        if self._plain_draft() != self._offered:
            self._show()

    def _plain_draft(self) -> Annotation | None:
        # One that has never been broken is offered only on the cursor's line.
        drafts = (
            n
            for n in self._notes.lines
            if not (n.guards or n.lapsed or n.opposes or n.is_often_broken)
        )
        return next((note for note in drafts if self._edit.line in note.line.rows), None)

    def _show(self) -> None:
        self._offered = self._plain_draft()
        tags = (self._tag(note) for note in self._notes.lines)
        self._tags.show_tags("guards", [tag for tag in tags if tag.widgets])
        if lost := self._notes.lost[:1]:
            rule = reveal_hidden(shortened(lost[0].rule, LONGEST_RULE))
            news = tr("The guard of “{line}” is off, since that line is gone.", line=rule)
            self.tell(news, [(tr("Remove it"), partial(self._remove, lost))], "warning")
        else:
            self.tell("")

    def _tag(self, note: Annotation) -> Tag:
        tag, show = Tag(self._edit.span(note.line.rows[-1], 0, 0)), partial(self._open, note.line)
        counts = [say(count) for count in note.counts]
        if note.guards:
            tag.pill = _pill(tr("Guarded"), "good", show)
            set_tip(tag.pill, "\n".join(say(describe(guard)) for guard in note.guards))
            tag.note = self._tags.sentence(counts, [(tr("Show"), show)], "") if counts else None
        elif note.lapsed:
            keep = partial(self._app.soul.guards.attach, note.lapsed, note.line)
            actions = [
                (tr("Keep guarding it"), partial(self._app.change, keep)),
                (tr("Remove the guard"), partial(self._remove, note.lapsed)),
            ]
            tag.note = self._tags.sentence(
                [tr("Reworded, so its guard is off")], actions, "warning"
            )
        elif (root := note.line.destination.project) and note.opposes:
            guard = note.opposes[0]
            spare = partial(
                self._app.change, partial(self._app.soul.guards.set_exception, guard.id, root)
            )
            rule = reveal_hidden(shortened(guard.rule, LONGEST_RULE))
            fact = tr("The guard of “{line}” still holds here", line=rule)
            tag.note = self._tags.sentence([fact], [(tr("Switch it off here"), spare)], "warning")
        elif note.is_often_broken:
            actions = [(tr("Guard this rule"), show)]
            tag.note = self._tags.sentence(counts, actions, "warning")
        elif note == self._offered:
            tag.pill = _pill(tr("Guard this rule"), "accent", show)
        return tag

    def _open(self, line: Line) -> None:
        self._app.guard_requested.emit(line, "", None)

    def _remove(self, guards: Sequence[Guard]) -> None:
        self._app.change(partial(self._app.soul.guards.remove, *(guard.id for guard in guards)))


def _pill(text: str, tone: str, on_click: Handler) -> QWidget:
    pill = button(text, on_click, "pill")
    pill.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    set_tone(pill, tone)
    return pill
