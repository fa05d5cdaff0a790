"""Who reads a file, and what it costs."""

from pathlib import Path

from PySide6.QtGui import QResizeEvent

from soul.gui.app import App
from soul.gui.editor.bound_edit import BoundEdit
from soul.gui.kit.language import counted, say, token_count, tr
from soul.gui.kit.widgets import ElidedLabel, set_tip
from soul.model.base.text import estimate_tokens
from soul.model.briefing.reports import Cut, Reach
from soul.model.memory.destinations import ABOUT_YOU, Destination
from soul.model.memory.sharing import Sharing, sharing_of


class Footer(ElidedLabel):
    def __init__(self, app: App, edit: BoundEdit) -> None:
        super().__init__()
        self._app = app
        self._edit = edit
        self._destination: Destination = ABOUT_YOU
        self._sharing: Sharing = "no-git"
        self._reaches: list[Reach] = []
        self._length: int | None = None  # of the text that arrives
        for signal in (app.agents_changed, app.time_passed, app.documents.stored):
            signal.connect(self._look)

    def show_file(self, destination: Destination, cut: Cut | None) -> None:
        self._length = cut.offset if cut else None
        if destination != self._destination:
            self._destination, self._sharing, self._reaches = destination, "no-git", []
            self._look()
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _look(self) -> None:
        soul, place = self._app.soul, self._destination

        def look() -> tuple[Sharing, list[Reach]]:
            file = soul.memory.file_of(place)
            reaches = [r for r in soul.forecast.reach(file, place.project) if r.connected]
            return "no-git" if place.is_personal else sharing_of(file), reaches

        # A file that cannot be read says so in its banner.
        self._app.reads.run(self, look, self._take, lambda _: None)

    def _take(self, found: tuple[Sharing, list[Reach]]) -> None:
        if found != (self._sharing, self._reaches):  # counting tokens goes over the whole text
            self._sharing, self._reaches = found
            self._show()

    def _show(self) -> None:
        if self._edit.source is None:
            return
        document, reaches = self._edit.source.model, self._reaches
        missed = [reach for reach in reaches if not reach.arrives]
        codec = document.file.encoding.codec if document.file.encoding else "utf-8"
        reached = counted(
            "reaches {reached} of {count} agent",
            "reaches {reached} of {count} agents",
            len(reaches),
            reached=len(reaches) - len(missed),
        )
        root, current = self._destination.project, self._app.project
        is_guest = root and not (current and current.path == root)
        reached = reached if not is_guest and (missed or (reaches and root)) else ""
        tokens = estimate_tokens(document.text[: self._length])
        cost = token_count(tokens)
        readers, encoding = self._readers(document.path), "" if codec == "utf-8" else codec.upper()
        # Where room is short, a team's file keeps its warning and a personal one its cost.
        last = cost if self._destination.is_personal else readers
        choices = ([readers, reached, cost, encoding], [readers, cost, encoding], [last, encoding])
        wordings = [" · ".join(filter(None, facts)) for facts in choices]
        fitting = (w for w in wordings if self.fontMetrics().horizontalAdvance(w) <= self.width())
        self.setText(next(fitting, wordings[-1]))
        notes = [
            wordings[0],
            self._app.short_path(document.path),
            *(say(r.message) for r in missed if r.message),
        ]
        set_tip(self, "\n".join(notes))

    def _readers(self, file: Path) -> str:
        if not self._destination.project:
            return tr("Every project")
        if self._destination.is_personal:
            return tr("Outside the repository")
        return {
            "tracked": tr("In git: your team reads this"),
            "untracked": tr("{name} is not committed", name=file.name),
            "ignored": tr("Git ignores {name}", name=file.name),
            "no-git": file.name,
        }[self._sharing]
