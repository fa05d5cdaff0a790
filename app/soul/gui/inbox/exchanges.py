"""The exchanges that cards came from, read off the GUI thread."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from soul.gui.app import App
from soul.model.history.catalog import Exchange
from soul.model.inbox.candidate import Candidate, Source


def shown_source(candidate: Candidate) -> Source:
    """The newest that still has the person's own words, or else simply the newest."""
    typed = (source for source in candidate.sources if source.is_typed and source.quote)
    return next(typed, candidate.sources[0])


class Exchanges(QObject):
    changed = Signal()

    def __init__(self, app: App, parent: QObject) -> None:
        super().__init__(parent)
        self._app = app
        self._loaded: dict[Source, Exchange | None] = {}

    def of(self, candidate: Candidate) -> Exchange | None:
        return self._loaded.get(shown_source(candidate))

    def load(self, candidates: Iterable[Candidate]) -> None:
        """In place of those loaded before, so that a forgotten turn does not linger."""
        sources = [source for source in map(shown_source, candidates) if source.turn]
        catalog = self._app.soul.history.catalog
        self._app.reads.run(
            self,
            lambda: {source: catalog.exchange(source.turn, source.quote) for source in sources},
            self._take,
            lambda _: self._take({}),  # a card still has its own quote
        )

    def _take(self, loaded: dict[Source, Exchange | None]) -> None:
        if loaded != self._loaded:
            self._loaded = loaded
            self.changed.emit()
