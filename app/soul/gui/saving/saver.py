"""Saves lines. A conflict, a duplicate or a secret is shown first, and a missed agent after."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject

from soul.gui.app import App
from soul.gui.kit.banner import Actions
from soul.gui.kit.language import say, tr
from soul.gui.kit.widgets import Handler
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import shortened
from soul.model.briefing.reports import Reach
from soul.model.guards.store import Guard
from soul.model.inbox.decisions import may_give_way
from soul.model.memory.destinations import Destination
from soul.model.memory.line import Line, lines_of
from soul.model.memory.markdown.insertion import clean_line

if TYPE_CHECKING:
    from soul.model.inbox.cautions import Caution
    from soul.model.memory.notes.reading import Note

MOST_LINES_TRACED = 5


class NewLine(NamedTuple):
    text: str
    destination: Destination
    known: Line | None = None  # a saved line that the person is looking at already
    origin: Destination | None = None  # whose lines it has stood among until now


def removing_notes(app: App, notes: Sequence[tuple[str, Path | None]]) -> Actions:
    """Offer to remove notes that memory now has, each given by its id and its project."""
    title = tr("Remove the note") if len(notes) == 1 else tr("Remove the notes")
    return [(title, partial(remove_notes, app, notes))] if notes else []


def remove_notes(app: App, notes: Sequence[tuple[str, Path | None]]) -> None:
    for note in notes:
        app.change(partial(lambda one: app.soul.notes.remove(app.soul.notes.get(*one)), note))


class Saver(QObject):
    """Saves lines, stopping once for a caution. Saving again means that it was read."""

    def __init__(
        self, app: App, owner: QObject, ask: Callable[[str, Actions, str], object] | None = None
    ) -> None:
        # `ask` shows a text, its answers and a tone; by default as a toast.
        super().__init__(owner)
        self._app = app
        self._ask = ask or app.toast
        self._shown: set[tuple[NewLine, Message]] = set()

    def jot(
        self,
        text: str,
        destination: Destination,
        heading: str | None = None,
        on_saved: Callable[[bool], object] | None = None,
        replacing: Line | None = None,
        offers: Actions = (),
    ) -> None:
        again = partial(self.jot, text, destination, heading, on_saved, offers=offers)
        remember = self._app.soul.lines.remember
        write = partial(remember, text, destination, heading, replacing)
        self.save(
            [NewLine(text, destination, replacing)],
            write,
            again,
            on_saved,
            replace=again,
            offers=offers,
        )

    def give(
        self, note: "Note", destination: Destination | None = None, heading: str | None = None
    ) -> None:
        """Save what an agent has noted, so that every agent has it."""
        removing = removing_notes(self._app, [(note.id, note.store.project)])
        self.jot(note.line, destination or note.place, heading, offers=removing)

    def save(
        self,
        lines: Sequence[NewLine],
        write: Handler,
        again: Handler,
        on_saved: Callable[[bool], object] | None = None,
        *,
        news: Callable[[], str] = str,
        replace: Callable[[Line], object] | None = None,
        offers: Actions = (),
    ) -> None:
        """Save lines, and tell `on_saved` whether they reach every agent."""
        shown = set(self._shown)
        held: list[tuple[NewLine, Caution]] = []

        def write_unless_held() -> object:
            found = self._cautions(lines)
            held.extend((line, c) for line, c in found if (line, c.message) not in shown)
            return None if held else write()

        def finish() -> None:
            if held:
                self._hold(held, again, replace)
            else:
                tell = partial(self._tell_if_missed, on_saved)
                self._app.writes.run(self, partial(self._first_missed, lines), tell)
                self._app.writes.run(
                    self, partial(self._first_departure, lines), self._offer_exception
                )

        offers = [*offers, *self._guarding(lines)]
        self._app.change(write_unless_held, self, finish, self._report, news=news, offers=offers)

    def _guarding(self, lines: Sequence[NewLine]) -> Actions:
        """Offer to guard a line that is being saved, if it plainly names something to stop."""
        if len(lines) != 1:
            return ()
        app, text, place = self._app, clean_line(lines[0].text), lines[0].destination

        def find() -> Line | None:
            return next(
                (one for one in app.soul.inbox.saved.of(place).lines if one.text == text), None
            )

        def offer(line: Line | None) -> None:
            if line:
                app.guard_requested.emit(line, "", None)

        (alone,) = lines_of(f"- {text}", app.soul.memory.file_of(place), place)[:1] or (None,)
        is_plain = alone and app.soul.guards.drafts(alone)
        return (
            [(tr("Guard this rule"), partial(app.writes.run, app, find, offer))] if is_plain else ()
        )

    def _cautions(self, lines: Sequence[NewLine]) -> Iterator[tuple[NewLine, "Caution"]]:
        for line in lines:
            for caution in self._app.soul.inbox.cautions.about(
                clean_line(line.text), line.destination
            ):
                other = caution.line
                if not (other and (other == line.known or other.destination == line.origin)):
                    yield line, caution

    def _hold(
        self,
        held: list[tuple[NewLine, "Caution"]],
        again: Handler,
        replace: Callable[[Line], object] | None,
    ) -> None:
        line, first = held[0]
        about_it = [caution.message for other, caution in held if other == line]
        self._shown |= {(line, message) for message in about_it}
        answers = [(tr("Save anyway"), again)]
        old = first.line if first.kind == "conflict" else None
        if replace and old and may_give_way(old.destination, line.destination):
            answers = [(tr("Replace"), partial(replace, old)), (tr("Keep both"), again)]
        text = tr("“{line}” is not saved yet.", line=shortened(mask_secrets(line.text), 40))
        self._ask(reveal_hidden(" ".join([text, *map(say, about_it)])), answers, "warning")

    def _first_missed(self, lines: Sequence[NewLine]) -> tuple[Destination, Reach] | None:
        for text, destination, *_ in lines[-MOST_LINES_TRACED:]:
            for reach in self._app.soul.forecast.obstacles(destination, clean_line(text)):
                return destination, reach
        return None

    def _tell_if_missed(
        self, on_saved: Callable[[bool], object] | None, missed: tuple[Destination, Reach] | None
    ) -> None:
        if on_saved:
            on_saved(missed is None)
        if missed:
            app, (destination, reach) = self._app, missed
            text = tr(
                "Saved to {place}, but {agent} will not get it. {cause}",
                place=app.label(destination),
                agent=reach.name,
                cause=reach.message,
            )
            fix = [(tr("Fix…"), partial(app.fix_requested.emit, reach.fix))] if reach.fix else []
            self._ask(text, [*fix, (tr("Undo"), app.undo)], "warning")

    def _first_departure(self, lines: Sequence[NewLine]) -> tuple[Guard, Path] | None:
        for text, destination, *_ in lines if self._app.soul.guard_file.all() else ():
            if root := destination.project:
                for guard in self._app.soul.guards.departed_from(clean_line(text), root):
                    return guard, root
        return None

    def _offer_exception(self, departure: tuple[Guard, Path] | None) -> None:
        if departure:
            app, (guard, root) = self._app, departure
            spare = partial(app.change, partial(app.soul.guards.set_exception, guard.id, root))
            text = tr(
                "Saved, but the guard of “{line}” still holds in {project}.",
                line=reveal_hidden(shortened(guard.rule, 60)),
                project=app.project_name(root),
            )
            app.toast(text, [(tr("Switch it off there"), spare), (tr("Undo"), app.undo)], "warning")

    def _report(self, error: SoulError) -> None:
        self._ask(say(error.message), (), "warning")
