"""What the agents have noted for themselves in a project."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.editor.following import show_in_folder
from soul.gui.inbox.card import Act, Badge, Card, Headline
from soul.gui.inbox.card_editor import CardEditor
from soul.gui.inbox.card_view import CardView
from soul.gui.inbox.change_card import what_memory_says, why
from soul.gui.inbox.rows import GroupHeader, Header
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import counted, roughly_ago, say, token_count, tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.widgets import ElidedLabel, add_shortcut, button, empty_note, label
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import Saver
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, shortened
from soul.model.memory.destinations import Destination, InProject
from soul.model.notes import NoteListing, NoteReport

LONGEST_TEXT, LONGEST_TITLE = 400, 48


class NoteList(CardView[NoteReport]):
    def __init__(self, app: App) -> None:
        super().__init__(app.theme, tr("Agents' notes"), self._headline_of, self._card)
        self._app = app
        self._saver = Saver(app, self)
        self._listing = NoteListing()
        self._project: Path | None = None
        self._places: dict[str, tuple[Destination, str | None]] = {}  # where one is to be saved
        self.pressed_on.connect(self.act)
        app.time_passed.connect(self.redraw)
        add_shortcut(self, "Return", partial(self.press_key, "E"), own_focus=True)
        add_shortcut(self, "Delete", partial(self.press_key, "R"), own_focus=True)
        add_shortcut(self, QKeySequence.StandardKey.Undo, app.undo, own_focus=True)

    def show_notes(self, listing: NoteListing, project: Path | None) -> None:
        self._listing, self._project = listing, project
        counts = Counter(report.note.store.agent for report in listing.reports)
        entries: list[NoteReport | Header] = []
        for agent, count in counts.items():
            facts = [agent_name(agent), counted("{count} note", "{count} notes", count)]
            if tokens := listing.tokens.get(agent):
                facts.append(tr("{tokens} a session", tokens=token_count(tokens)))
            entries.append(GroupHeader(" · ".join(facts), agent))
            entries += (report for report in listing.reports if report.note.store.agent == agent)
        self.show_entries(entries)

    def act(self, act: Act, report: NoteReport) -> None:
        app, note = self._app, report.note
        match act:
            case Act.GIVE:
                self._saver.give(note, *self._places.get(note.id, ()))
            case Act.REMOVE:
                others = [other for other in self._listing.reports if other is not report]
                self.show_notes(self._listing._replace(reports=others), self._project)
                app.change(partial(app.soul.notes.remove, note))
            case Act.EXCEPT:
                app.change(partial(app.soul.notes.allow_exception, report, self._project))
            case Act.EDIT:
                self._edit(report)
            case Act.OPEN:
                app.file_requested.emit(note.file, note.row)
            case Act.SOURCES if report.turn:
                app.turn_requested.emit(report.turn.id)
            case Act.DESTINATION:
                corner = self.viewport().mapToGlobal(self.area_of(report, act).bottomLeft())
                send = partial(self._send_to, report)
                DestinationPicker(app, self, self._place_of(report), send, corner=corner).show()

    def _send_to(self, report: NoteReport, destination: Destination, heading: str | None) -> None:
        self._places[report.id] = (destination, heading)
        self.redraw()

    def _place_of(self, report: NoteReport) -> Destination:
        return self._places.get(report.id, (report.note.place,))[0]

    def _edit(self, report: NoteReport) -> None:
        def save() -> None:
            if (text := one_line(editor.field.toPlainText())) != report.note.text:
                self._app.change(partial(self._app.soul.notes.reword, report.note, text))

        editor = CardEditor(report.note.text, [(tr("Save"), save)], self)
        corner = self.viewport().mapToGlobal(QPoint(0, max(self.row_area(report).top(), 0)))
        editor.cover(corner, self.viewport().width(), self.layout_of(report).height)

    def _headline_of(self, report: NoteReport) -> Headline:
        text = reveal_hidden(shortened(mask_secrets(report.note.text), LONGEST_TEXT))
        if report.conflict:
            return Headline(text, (Badge(tr("Conflicts"), tone="warning"),))
        if line := report.saved:
            place = line.destination
            name = self._app.label(place) if not place.project else line.file.name
            name = say(place.place) if isinstance(place, InProject) and place.is_personal else name
            return Headline(text, (Badge(tr("In {place}", place=name), tone="good"),))
        if report.unloaded:
            return Headline(text, (Badge(tr("Not loaded"), tone="muted"),))
        if report.note.is_a_rule or not report.note.type:
            return Headline(text, aside=tr("Give it to every agent"), act=Act.GIVE)
        return Headline(text, aside=self._age(report))

    def _card(self, report: NoteReport) -> Card:
        app, turn, when = self._app, report.turn, self._age(report)
        may_give = not (report.conflict or report.saved)
        give = [(tr("Give it to every agent"), Act.GIVE)] if may_give else []
        last = (tr("It is an exception here"), Act.EXCEPT) if report.conflict else None
        buttons = [*give, (tr("Remove the note"), Act.REMOVE), (tr("Edit"), Act.EDIT)]
        title = shortened(one_line(turn.request or turn.trigger), LONGEST_TITLE) if turn else ""
        written = tr("Written {when}", when=when)
        place = self._place_of(report)
        return Card(
            headline=self._headline_of(report),
            buttons=(*buttons, last or (tr("Open"), Act.OPEN)),
            cause=what_memory_says(app, report.conflict),
            reason=say(report.unloaded) if report.unloaded else "",
            preceding=why(report.note.reason),
            said=what_memory_says(app, None if report.conflict else report.saved),
            facts=written,
            link=reveal_hidden(title or tr("Source")) if turn else "",
            places=(say(place.place) if isinstance(place, InProject) else app.label(place),)
            * may_give,
        )

    def _age(self, report: NoteReport) -> str:
        return roughly_ago(report.written_at, self._app.soul.storage.clock())


class NotesTab(QWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self.list = NoteList(app)
        self.trouble = Banner()
        self._intro = label(
            tr("What your agents wrote down for themselves. Each note reaches only its own agent."),
            "note",
            wrap=True,
        )
        self._empty = empty_note(
            tr("No agent has notes here yet.\n\nWhat they write down for themselves shows up here.")
        )
        self._folder = button(tr("Show in folder"), self._show_folder, "link")
        self._footer = frame(
            row((ElidedLabel(tr("Removing a note can be undone")), 1), self._folder)
        )
        parts = (self.trouble, self._intro, (self.list, 1), (self._empty, 1), self._footer)
        self.setLayout(column(*parts, spacing=4))
        self._empty.hide()  # until the notes have been read

    def show_notes(self, listing: NoteListing, project: Path) -> None:
        self.list.show_notes(listing, project)
        self.trouble.tell(" ".join(map(say, listing.troubles[:3])), tone="warning")
        for widget in (self._intro, self.list, self._footer):
            widget.setVisible(bool(listing.reports))
        self._empty.setVisible(not listing.reports)

    def _show_folder(self) -> None:
        if reports := self.list.selected:
            show_in_folder(self._app, self, reports[0].note.file)
