"""The small window behind the tray icon: jot a line, edit About You, decide the top candidates."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QCursor, QGuiApplication
from PySide6.QtWidgets import QStackedWidget, QWidget

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit, DocumentBanner
from soul.gui.inbox.card_list import CardList
from soul.gui.inbox.feed import InboxFeed
from soul.gui.kit import widgets
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import number, tr
from soul.gui.kit.layouts import column, frame, row
from soul.gui.kit.widgets import ElidedLabel, PopupButton
from soul.gui.saving.picker import DestinationPicker
from soul.gui.saving.saver import Saver
from soul.gui.shell.status_bar import ToastView
from soul.model.base.text import shortened
from soul.model.memory import destinations
from soul.model.memory.destinations import Destination, OnlyMe, ProjectMemory

WIDTH, HEIGHT, SCREEN_MARGIN = 460, 440, 40
TOP_CANDIDATES, LONGEST_PLACE = 5, 36


class QuickWindow(QWidget):
    closed = Signal()
    main_window_requested = Signal()

    def __init__(self, app: App, feed: InboxFeed) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(tr("Quick edit"))
        self.setProperty("role", "window")
        self._app = app
        self._feed = feed
        self.line = widgets.field(tr("Something to remember…"), role="large")
        self.destination: Destination = destinations.ABOUT_YOU
        self.place = PopupButton(self._pick_place, tr("Save in"))
        self._heading: str | None = None
        self.banner = Banner()
        self._saver = Saver(app, self, self.banner.tell)
        self.tabs = widgets.tabs(tr("Quick edit"), [tr("Pending Candidates"), tr("About You")])
        self.cards = CardList(app, feed)
        self.about_you = BoundEdit(app.theme, tr("About You"))
        self.about_you.hint = tr("Every agent reads this when a session starts.")
        self._empty = widgets.empty_note(tr("Nothing to decide."))
        pages = QStackedWidget()
        pages.addWidget(frame(column((self.cards, 1), (self._empty, 1))))
        pages.addWidget(frame(column(DocumentBanner(app, self.about_you), self.about_you)))
        bar = row(
            self.tabs,
            None,
            widgets.button(tr("Open Soul"), self.main_window_requested.emit, "quiet"),
        )
        below = frame(column(bar, (pages, 1), margins=(12, 8, 6, 8)), "pane")
        hint = row(self.place, None, ElidedLabel(tr("Enter saves · Esc closes")))
        self.toast = ToastView(app)
        self.setLayout(
            column(self.line, hint, self.banner, (below, 1), self.toast, margins=(12, 12, 12, 12))
        )
        self.resize(WIDTH, HEIGHT)
        if QGuiApplication.platformName() == "wayland":  # where only this keeps it from being tiled
            self.setFixedSize(WIDTH, HEIGHT)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.line.textEdited.connect(self._withdraw_question)
        self.line.returnPressed.connect(self._save)
        feed.changed.connect(self._show_candidates)
        widgets.add_shortcut(self, "Ctrl+P", self._pick_place)
        widgets.add_shortcut(self.line, "Down", lambda: self._step_place(1))
        widgets.add_shortcut(self.line, "Up", lambda: self._step_place(-1))
        self._show_candidates()
        widgets.on_keys(self, [Qt.Key.Key_Escape], self.close)

    def present(self) -> None:
        # Open beside the pointer, which after a click is at the tray.
        self._send_to(destinations.ABOUT_YOU)
        self.about_you.bind(self._app.documents.open(self._app.soul.memory.about_you_file))
        self.toast.hide()
        pointer = QCursor.pos()
        room = (QGuiApplication.screenAt(pointer) or self.screen()).availableGeometry()
        left = min(pointer.x() - self.width() // 2, room.right() - self.width() - 8)
        top = min(pointer.y() + 16, room.bottom() - self.height() - SCREEN_MARGIN)
        self.move(QPoint(max(left, room.left() + 8), max(top, room.top())))
        widgets.bring_forward(self)
        self.line.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._app.documents.save_all()
        self.closed.emit()

    def _step_place(self, direction: int) -> None:
        # Down leads from About You to the latest project, and Up to the rules.
        places: list[Destination] = [destinations.ABOUT_YOU]
        for project in self._app.projects:
            pair = [ProjectMemory(project.path), OnlyMe(project.path)]
            places += [] if project.missing else pair[::-1] if project.only_me else pair
        places.append(destinations.RULES)
        here = places.index(self.destination) if self.destination in places else 0
        self._send_to(places[(here + direction) % len(places)])

    def _pick_place(self) -> None:
        DestinationPicker(self._app, self.place, self.destination, self._send_to).show()

    def _send_to(self, destination: Destination, heading: str | None = None) -> None:
        self.destination, self._heading = destination, heading
        name = " › ".join(filter(None, (self._app.full_label(destination), heading)))
        self.place.setText(widgets.literal(shortened(name, LONGEST_PLACE)))
        self._withdraw_question()
        self.line.setFocus()

    def _withdraw_question(self) -> None:
        # Its answers would save the line as it was.
        self.banner.tell("")

    def _save(self) -> None:
        # The line stays until it is saved, so that a failure loses nothing.
        text = self.line.text()
        if text.strip() and not self.line.isReadOnly():
            self.line.setReadOnly(True)
            self._saver.jot(text, self.destination, self._heading, self._finish)
            self._app.writes.after(self, partial(self.line.setReadOnly, False))

    def _finish(self, arrives: bool) -> None:
        self.line.clear()
        self.banner.tell("")
        if arrives:
            self.close()

    def _show_candidates(self) -> None:
        waiting = self._feed.listing.waiting
        self.cards.show_entries(waiting[:TOP_CANDIDATES])
        self.cards.setVisible(bool(waiting))
        self._empty.setVisible(not waiting)
        count = f"  {number(len(waiting))}" if waiting else ""
        self.tabs.setTabText(0, tr("Pending Candidates") + count)
