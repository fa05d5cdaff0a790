"""What the person should know before a line is saved, whichever way it came."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from soul.model.base.messages import Message
from soul.model.base.secrets import mask_secrets, secret_warning
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.saved import SavedFile, SavedMemory, line_opposing
from soul.model.memory.destinations import Destination, Places
from soul.model.memory.disguises import as_generated
from soul.model.memory.line import Line
from soul.model.rules.likeness.compare import Gist
from soul.model.rules.locality import is_not_the_teams


class Caution(NamedTuple):
    kind: Literal["secret", "generated", "private", "conflict", "duplicate"]
    message: Message
    line: Line | None = None  # the saved one that it is about


class Cautions:
    def __init__(self, places: Places, saved: SavedMemory, gist: Callable[[str], Gist]) -> None:
        self._places = places
        self._saved = saved
        self._gist = gist

    def about(self, line: str, destination: Destination) -> list[Caution]:
        """List the cautions about saving a line there, the gravest first."""
        found = [Caution("secret", warning)] if (warning := secret_warning(line)) else []
        file = destination.file(self._places)
        if generated := as_generated(file, self._saved.of(destination).text):
            both = Message("{cause} The line goes into both.", cause=generated.message)
            found.append(Caution("generated", both if generated.source else generated.message))
        if not (destination.is_personal or ".local" in file.suffixes) and is_not_the_teams(line):
            message = Message("It seems to hold only for you, so Only me may be its place.")
            found.append(Caution("private", message))
        gist, files = self._gist(line), self._files_beside(destination)
        if opposite := next(filter(None, (line_opposing(gist, f) for f in files)), None):
            message = Message("It conflicts with “{line}” in {place}.", **self._named(opposite))
            found.append(Caution("conflict", message, opposite))
        outranking = (f for f in files if f.destination.outranks(destination))
        if same := next(filter(None, (f.index.saying(gist) for f in outranking)), None):
            message = Message("It is a duplicate of “{line}” in {place}.", **self._named(same))
            found.append(Caution("duplicate", message, same))
        return found

    def about_card(self, choice: Acceptance) -> list[Caution]:
        """List the cautions about accepting a card, apart from a line that it replaces."""
        found = self.about(choice.line, choice.destination) if choice.adds_a_line else []
        replaced = choice.candidate.contradicts if choice.replace else None
        return [caution for caution in found if not replaced or caution.line != replaced]

    def _files_beside(self, destination: Destination) -> list[SavedFile]:
        """List the destination's file, then all that a session is given with it."""
        project = self._saved.in_project(destination.project) if destination.project else []
        return [self._saved.of(destination), *project, *self._saved.personal()]

    def _named(self, line: Line) -> dict[str, object]:
        return {"line": mask_secrets(line.text), "place": line.destination.label(self._places)}
