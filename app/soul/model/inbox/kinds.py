"""The kinds of candidate, each with its own data and its reason for being in the inbox."""

import json
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from soul.model.base.messages import Message
from soul.model.base.records import Record, to_json
from soul.model.base.text import estimate_tokens
from soul.model.briefing.reports import Fix
from soul.model.guards.store import Guard
from soul.model.memory.line import Line
from soul.model.memory.passages import Passage
from soul.model.projects.project import Project, Reference
from soul.model.projects.references import with_reference

RULE_REASONS = {
    "standing": Message("A standing instruction"),
    "remember": Message("You asked to remember this"),
    "correction": Message("You corrected the agent"),
    "preference": Message("You stated a preference"),
    "fact": Message("A fact about your work"),
    "recurring": Message("You said this in more than one session"),
    "keyword": Message("It might be a rule"),
}


class Kind(Record, frozen=True, tag_field="kind"):
    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    def explain(self, agent: str) -> Message:
        """Say why the card is here. `agent` names the one that it last came from."""
        raise NotImplementedError


class TypedRule(Kind, frozen=True, tag="rule"):
    cue: str  # what made the detector take it for a rule
    reviewer: str = ""  # the agent or model that worded it, if a review did

    def explain(self, agent: str) -> Message:
        if self.reviewer:
            return Message("Worded by {reviewer} in a review", reviewer=self.reviewer)
        return RULE_REASONS.get(self.cue, RULE_REASONS["keyword"])


class ConfigFile(Kind, frozen=True, tag="config"):
    file: str  # within the project

    def explain(self, agent: str) -> Message:
        return Message("The agent wrote {file}", file=self.file)


class TurnResult(Kind, frozen=True, tag="result"):
    def explain(self, agent: str) -> Message:
        return Message("A long turn finished")


class Proposal(Kind, frozen=True, tag="proposal"):
    reason: str = ""

    def explain(self, agent: str) -> Message:
        if self.reason:
            return Message("Proposed by {agent}: {reason}", agent=agent, reason=self.reason)
        return Message("Proposed by {agent}", agent=agent)


class ImportedLine(Kind, frozen=True, tag="import"):
    file: str  # as it is shown

    def explain(self, agent: str) -> Message:
        return Message("Found in {file}", file=self.file)


class AgentNote(Kind, frozen=True, tag="note"):
    note: str  # its id
    path: str  # of the folder that has the agent's notes
    reason: str = ""

    def explain(self, agent: str) -> Message:
        if self.reason:
            return Message("{agent} noted it. Why: {reason}", agent=agent, reason=self.reason)
        return Message("{agent} noted it for itself", agent=agent)


class TiedEdit(Kind, frozen=True, tag="tied"):
    """The offer to change a rule's copy, since the rule has changed in another file."""

    source: str
    path: str  # of the file with the copy
    file: str  # that file, as it is shown
    old: str
    new: str  # empty if the rule was removed

    def explain(self, agent: str) -> Message:
        if self.new:
            return Message("The rule was changed, and {file} still has the old one", file=self.file)
        return Message("The rule was removed, and {file} still has it", file=self.file)


EditAction = Literal["remove", "reword", "merge", "move", "conflict", "guard"]


class MemoryEdit(Kind, frozen=True, tag="edit"):
    """One itemised edit that a model has proposed in tidying. Its card's text is the reason."""

    action: EditAction
    places: tuple[Passage, ...]
    reviewer: str
    checked: tuple[str, ...] = ()  # the evidence that Soul has found true
    paths: tuple[str, ...] = ()  # the globs of a move
    target: str = ""  # and its new file
    guard: Guard | None = None
    slips: int = 0  # the past calls that the guard would have stopped

    def explain(self, agent: str) -> Message:
        return Message("Proposed by {reviewer} in a review", reviewer=self.reviewer)

    @property
    def changes_text(self) -> bool:
        return self.action not in ("conflict", "guard")

    @property
    def tokens_saved(self) -> int:
        """The tokens that no longer load in every session."""
        changed = (p for p in self.places if p.new is not None)
        return sum(estimate_tokens(p.old) - estimate_tokens(p.new or "") for p in changed)

    @property
    def main_place(self) -> Passage:
        """The first passage that changes, or else the first."""
        return min(self.places, key=lambda place: place.new is None)

    @property
    def own_words(self) -> Passage | None:
        """The one passage whose new text the person may reword."""
        worded = [place for place in self.places if place.new and self.action != "move"]
        return worded[0] if len(worded) == 1 and "\n" not in str(worded[0].new) else None


def tokens_saved_by(edits: Sequence[MemoryEdit]) -> int:
    """Add up what edits save. One inside a moved section saves nothing more."""
    moved = [edit.places[0] for edit in edits if edit.action == "move"]
    return sum(
        edit.tokens_saved
        for edit in edits
        if edit.action == "move" or not any(map(edit.places[0].lies_in, moved))
    )


class AccessRequest(Kind, frozen=True, tag="access"):
    """An agent's request to reach more than it may. Only the person can grant it."""

    add: tuple[Reference, ...] = ()
    sandbox_off: bool = False

    def explain(self, agent: str) -> Message:
        return Message("{agent} asks for more access", agent=agent)

    @property
    def identity(self) -> str:
        """The text that its candidate's id is made from, which must therefore never change."""
        return json.dumps({"add": to_json(self.add), "sandboxOff": self.sandbox_off})

    @property
    def wording(self) -> str:
        # Everything that granting it would store, the notes too, since agents read those.
        parts = [f"Read {ref.path}" + (f" — {ref.note}" if ref.note else "") for ref in self.add]
        return "; ".join(parts + ["Switch sandbox mode off"] * self.sandbox_off)

    def grant(self, project: Project) -> Project:
        for reference in self.add:
            project = with_reference(project, reference)
        return replace(project, sandbox=project.sandbox and not self.sandbox_off)


class Repeat(Kind, frozen=True, tag="repeat"):
    """A typed rule that memory already had when it was said."""

    line: Line
    cause: Message  # the likely reason why it had to be said again
    fix: Fix | None = None
    is_saved_elsewhere: bool = False  # only another project has the line

    def explain(self, agent: str) -> Message:
        return Message("You said it again")


StoredKind = (
    TypedRule
    | ConfigFile
    | TurnResult
    | Proposal
    | ImportedLine
    | AgentNote
    | TiedEdit
    | MemoryEdit
    | AccessRequest
)
# These state a rule, so two wordings may be one candidate. The others have an identity.
WordedKind = TypedRule | Proposal | ImportedLine
