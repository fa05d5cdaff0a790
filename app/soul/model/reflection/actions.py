"""What one run may change: pending candidates and turn summaries, and never a memory file."""

from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.history.history import History
from soul.model.history.recent import OWN_AGENT
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.inbox import Inbox
from soul.model.inbox.kinds import Proposal, TypedRule
from soul.model.memory.destinations import ABOUT_YOU, Destination, ProjectMemory
from soul.model.reflection import tools
from soul.model.reflection.evidence import Grounds
from soul.model.reflection.outcome import ReflectionEdit
from soul.model.reflection.prompts import block, count_fitting

INBOX_TOKENS = 1_200

Action = tools.ProposeMemory | tools.RewordCandidate | tools.DemoteCandidate | tools.WriteSummary


class Actions:
    def __init__(self, evidence: Grounds, history: History, inbox: Inbox) -> None:
        self.changes: list[ReflectionEdit] = []
        self._evidence = evidence
        self._history = history
        self._inbox = inbox
        self._listed: set[str] = set()

    def list_inbox(self) -> str:
        withheld = self._history.withheld()
        cards = [card for card in self._pending().values() if not card.is_withheld_by(withheld)]
        entries = [
            f"{card.id} ({card.tier}, {card.destination.layer}, said {card.times_said}x): "
            f"{card.content}"
            for card in cards
        ]
        count = count_fitting(entries, INBOX_TOKENS)
        self._listed.update(card.id for card in cards[:count])
        return block("inbox", "\n".join(entries[:count]))

    def carry_out(self, action: Action) -> str:
        """Carry out an action, and give what the model is told."""
        try:
            match action:
                case tools.ProposeMemory():
                    return self._propose(action)
                case tools.RewordCandidate():
                    return self._reword(action)
                case tools.DemoteCandidate():
                    return self._demote(action)
                case tools.WriteSummary():
                    return self._summarise(action)
        except SoulError as error:
            raise tools.MistakeError(str(error)) from error

    def _propose(self, proposal: tools.ProposeMemory) -> str:
        turn, quote = self._evidence.find_quote(proposal.quote, proposal.context_id)
        if proposal.layer == "project" and not turn.project:
            raise tools.MistakeError('That turn belongs to no project. Use the layer "system".')
        destination: Destination = ABOUT_YOU
        if turn.project and proposal.layer == "project":
            destination = ProjectMemory(Path(turn.project))
        candidate = self._inbox.propose(
            proposal.content, destination, OWN_AGENT, turn.session, turn.id, quote, proposal.reason
        )
        card = next((card for card in self._inbox.pending() if card.id == candidate), None)
        if card is None:
            return "Not added: memory says this already, or the person has dismissed it."
        self._listed.add(card.id)
        self._note(
            ReflectionEdit("proposed", card.id, Message("Proposed “{line}”", line=card.content))
        )
        return f"It waits in the inbox as {card.id}."

    def _reword(self, action: tools.RewordCandidate) -> str:
        card = self._card(action.candidate_id)
        self._inbox.reword(card.id, action.content)
        new = self._inbox.get(card.id).content
        if new != card.content:
            wording = Message("Reworded “{old}” as “{new}”", old=card.content, new=new)
            self._note(ReflectionEdit("reworded", card.id, wording))
        return "Reworded."

    def _demote(self, action: tools.DemoteCandidate) -> str:
        card = self._card(action.candidate_id)
        if card.tier != "maybe":
            self._inbox.demote(card.id)
            wording = Message("Moved “{line}” to Maybe", line=card.content)
            self._note(ReflectionEdit("demoted", card.id, wording))
        return "It is in Maybe."

    def _summarise(self, action: tools.WriteSummary) -> str:
        turn = action.context_id
        if turn not in self._evidence.recalled:
            raise tools.MistakeError("Recall that turn before you summarise it.")
        if not action.summary.strip():
            raise tools.MistakeError("The summary is empty.")
        if not self._history.rewrite_summary(turn, action.summary, action.insights):
            return "That turn has been erased meanwhile."
        self._note(
            ReflectionEdit("summarised", turn, Message("Rewrote the summary of turn {id}", id=turn))
        )
        return "Stored."

    def _card(self, candidate: str) -> Candidate:
        # Looked up afresh, since the person may be deciding while the model works.
        card = self._pending().get(candidate) if candidate in self._listed else None
        if card is None:
            raise tools.MistakeError("No pending candidate has that id.")
        return card

    def _pending(self) -> dict[str, Candidate]:
        cards = self._inbox.pending(self._evidence.project)
        return {card.id: card for card in cards if isinstance(card.kind, TypedRule | Proposal)}

    def _note(self, change: ReflectionEdit) -> None:
        if change not in self.changes:
            self.changes.append(change)
