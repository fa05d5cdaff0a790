"""The cards, loaded off the GUI thread and shared by the pane, the tray and quick edit."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from soul.gui.app import App
from soul.gui.inbox.card import saved_news
from soul.gui.kit.workers import delayed
from soul.gui.saving.saver import NewLine, Saver, remove_notes, removing_notes
from soul.model.base.messages import SoulError
from soul.model.briefing.reports import Fix
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.decisions import Acceptance, acceptable_together
from soul.model.inbox.kinds import AgentNote, Repeat
from soul.model.memory.destinations import Destination

if TYPE_CHECKING:
    from soul.model.changes.changes import Change

LOOKED = "looked"
SHORTEST_REST_MILLISECONDS, LONGEST_REST_MILLISECONDS = 50, 700
# During a first scan the store changes all the time; loading may take this share of it.
BUSY_SHARE = 0.1


class View(Struct, frozen=True):
    """What the pane asks for. Collapsed groups are not loaded."""

    project: Path | None = None
    maybe_open: bool = False
    dismissed: bool = False


class Listing(Struct, frozen=True):
    view: View = View()
    suggested: Sequence[Candidate] = ()  # from every project
    maybe: Sequence[Candidate] = ()
    maybe_count: int = 0
    dismissed: Sequence[Candidate] = ()
    changes: Sequence["Change"] = ()  # likewise

    @property
    def waiting(self) -> list["Change | Candidate"]:
        return [*self.changes, *self.suggested]

    @property
    def changes_here(self) -> list["Change"]:
        project = self.view.project
        return [one for one in self.changes if not project or one.project in (None, project)]

    @property
    def suggested_here(self) -> list[Candidate]:
        project = self.view.project
        return [card for card in self.suggested if not project or card.concerns(project)]

    def without(self, gone: Collection[str]) -> "Listing":
        suggested, maybe, dismissed = (
            [candidate for candidate in group if candidate.id not in gone]
            for group in (self.suggested, self.maybe, self.dismissed)
        )
        count = self.maybe_count - (len(self.maybe) - len(maybe))
        changes = [change for change in self.changes if change.id not in gone]
        return Listing(self.view, suggested, maybe, count, dismissed, changes)


class InboxFeed(QObject):
    changed = Signal()

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.view = View()
        self.listing = Listing()
        self.loaded = False
        self._app = app
        self._saver = Saver(app, self)
        self._rest = delayed(self, SHORTEST_REST_MILLISECONDS, self.reload)
        self._loading = self._outdated = False
        self._deciding: set[str] = set()  # hidden, while their decisions wait to be written
        self._placing: dict[str, tuple[Destination, str | None]] = {}  # chosen, perhaps not stored
        self._looked_at = float(str(app.window_state.value(LOOKED, "inf")))
        self._opened: set[str] = set()  # since then
        app.outdated.connect(self._reload_soon)
        app.agents_changed.connect(self._reload_soon)

    def show(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.reload()

    def reload(self) -> None:
        self._rest.stop()
        self._loading, self._outdated = True, False
        view = self.view
        self._app.reads.run(self, lambda: self._load(view), self._take, self._give_up)

    def is_new(self, entry: "Change | Candidate") -> bool:
        """Whether it has come since the window was last closed, and has not been opened."""
        return entry.seen_at > self._looked_at and entry.id not in self._opened

    def note_opened(self, entry: "Change | Candidate") -> None:
        self._opened.add(entry.id)

    def note_looked(self) -> None:
        self._looked_at, self._opened = self._app.soul.storage.clock(), set()
        self._app.window_state.setValue(LOOKED, self._looked_at)

    def offer(self, candidate: Candidate) -> Acceptance:
        offered = Acceptance.as_offered(candidate)
        if candidate.repeat:  # which goes where its line is needed
            return offered
        destination, heading = self._placing.get(
            candidate.id, (offered.destination, offered.heading)
        )
        return replace(offered, destination=destination, heading=heading)

    def destination_of(self, candidate: Candidate) -> Destination:
        """Where a card is offered for. This is quick enough to ask of every card."""
        placed = self._placing.get(candidate.id)
        return placed[0] if placed and not candidate.repeat else candidate.destination

    def place(self, candidate: Candidate, destination: Destination, heading: str | None) -> None:
        self._placing[candidate.id] = (destination, heading)
        place = partial(self._app.soul.inbox.place, candidate.id, destination, heading)
        self._app.writes.run(self, place)
        self.changed.emit()

    def accept(self, choices: Sequence[Acceptance]) -> None:
        taken = acceptable_together(choices)
        lines = [
            NewLine(c.text, c.destination, c.candidate.contradicts) for c in taken if c.adds_a_line
        ]
        write = partial(self._app.soul.inbox.decisions.accept, choices)
        if choices:
            with self._hiding([choice.candidate for choice in taken]):
                news = partial(saved_news, self._app, taken)
                kinds = [(c.candidate.kind, c.candidate.sources[0].project) for c in taken]
                notes = [(kind.note, at) for kind, at in kinds if isinstance(kind, AgentNote)]
                again, offers = partial(self.accept, choices), removing_notes(self._app, notes)
                self._saver.save(lines, write, again, news=news, offers=offers)

    def keep(self, changes: Sequence["Change"]) -> None:
        if changes:
            with self._hiding(changes):
                self._app.change(partial(self._app.soul.changes.keep, changes))

    def revert(self, change: "Change") -> None:
        with self._hiding([change]):
            self._app.change(partial(self._app.soul.changes.revert, change))

    def give(self, change: "Change") -> None:
        """Keep a new note, and save its rule for every agent."""
        if change.note:
            self.keep([change])
            self._saver.give(change.note)

    def remove_note(self, candidate: Candidate) -> None:
        if isinstance(kind := candidate.kind, AgentNote):
            with self._hiding([candidate]):
                remove_notes(self._app, [(kind.note, candidate.sources[0].project)])

    def dismiss(self, candidates: Sequence[Candidate]) -> None:
        if candidates:
            with self._hiding(candidates):
                self._app.change(partial(self._app.soul.inbox.decisions.dismiss, candidates))

    def restore(self, candidate: Candidate) -> None:
        with self._hiding([candidate]):
            self._app.change(partial(self._app.soul.inbox.decisions.restore, candidate))

    def fix(self, candidate: Candidate) -> None:
        """Preview the remedy; where the line did arrive, go to it, to word it better."""
        match candidate.repeat:
            case Repeat(fix=Fix() as fix):
                self._app.fix_requested.emit(fix)
            case Repeat(line=line):
                before = self._app.documents.open(line.file).model.text.partition(line.text)[0]
                self._app.file_requested.emit(line.file, before.count("\n"))

    @contextmanager
    def _hiding(self, entries: Sequence["Change | Candidate"]) -> Iterator[None]:
        """Hide cards at once, so that the next key meets the next one. Failure returns them."""
        decided = {entry.id for entry in entries}

        def release() -> None:
            self._deciding -= decided
            self.reload()

        self._deciding |= decided
        self.listing = self.listing.without(decided)
        self.changed.emit()
        yield
        self._app.writes.after(self, release)

    def _reload_soon(self) -> None:
        self._outdated = True
        if not self._loading and not self._rest.isActive():
            self._rest.start()

    def _load(self, view: View) -> tuple[Listing, float]:
        started, inbox = time.thread_time(), self._app.soul.inbox
        maybe = inbox.pending(view.project, "maybe") if view.maybe_open else []
        changes, cards = self._app.soul.changes.unseen(), inbox.pending(tier="suggested")
        unseen = {change.note.id for change in changes if change.note}  # its card comes afterwards
        listing = Listing(
            view,
            changes=changes,
            suggested=[
                c for c in cards if not (isinstance(c.kind, AgentNote) and c.kind.note in unseen)
            ],
            maybe=maybe,
            maybe_count=len(maybe) if view.maybe_open else inbox.store.count_maybe(view.project),
            dismissed=inbox.dismissed() if view.dismissed else [],
        )
        return listing, time.thread_time() - started

    def _take(self, result: tuple[Listing, float]) -> None:
        listing, seconds = result
        self.listing = listing.without(self._deciding) if self._deciding else listing
        self.loaded, self._loading = True, False
        rest = min(int(seconds * 1000 / BUSY_SHARE), LONGEST_REST_MILLISECONDS)
        self._rest.setInterval(max(SHORTEST_REST_MILLISECONDS, rest))
        self.changed.emit()
        if self._outdated:
            self._rest.start()

    def _give_up(self, error: SoulError) -> None:
        self._loading = False
        self._app.report(error)
