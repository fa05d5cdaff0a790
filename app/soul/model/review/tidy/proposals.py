"""The edits that a model hands in."""

from typing import Annotated

from msgspec import Meta

from soul.model.base.arguments import ToolArguments, list_of
from soul.model.inbox.kinds import EditAction


class ProposedPlace(ToolArguments, frozen=True):
    file: str
    first: int
    last: int
    old: Annotated[str, Meta(description="The exact text of those lines.")]
    new: str | None = None


class Evidence(ToolArguments, frozen=True):
    path: Annotated[str, Meta(description="From the top of the project.")]
    exists: bool | None = None
    text: str = ""
    present: bool | None = None


class ProposedGuard(ToolArguments, frozen=True):
    command: str = ""
    after: tuple[str, ...] = ()
    write: str = ""
    adding: str = ""
    unless: tuple[str, ...] = ()
    ask: bool = False


class ProposedEdit(ToolArguments, frozen=True):
    action: EditAction
    reason: str
    places: Annotated[tuple[ProposedPlace, ...], list_of("The lines that it is about.")]
    paths: Annotated[tuple[str, ...], list_of("For a move: its globs.")] = ()
    evidence: Annotated[tuple[Evidence, ...], list_of("Facts that Soul can check.")] = ()
    guard: ProposedGuard | None = None
