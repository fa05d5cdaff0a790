"""What one run may read: memory and past turns, within its project and its budget."""

import re
from pathlib import Path

from soul.model.base.secrets import mask_secrets
from soul.model.base.text import estimate_tokens
from soul.model.history.history import History
from soul.model.history.recent import OWN_AGENT, TurnSummary
from soul.model.history.turns import StoredTurn
from soul.model.memory.destinations import OnlyMe, destinations_for
from soul.model.memory.memory import Memory
from soul.model.reflection.prompts import block, clipped, count_fitting
from soul.model.reflection.tools import MistakeError, RecallContext
from soul.model.rules.detection.sentences import typed_sentences
from soul.model.storage.settings import ReflectionSettings

MOST_SUMMARIES = 300
SHORTEST_QUOTE = 2  # tokens
# The opening is sent again in every round, so it gets only a part of the thinking budget.
MEMORY_SHARE, SUMMARIES_SHARE, RECALL_SHARE = 0.08, 0.16, 0.05
SMALLEST_BUDGET = 5_000


class Grounds:
    def __init__(
        self, memory: Memory, history: History, project: Path | None, settings: ReflectionSettings
    ) -> None:
        self.project = project
        self._main = project and memory.projects.main_of(project)
        self.shown: list[str] = []  # ids of the turns that the model has seen, in any form
        self.recalled: set[str] = set()
        self._memory = memory
        self._history = history
        self._most_recalled = settings.max_recall_contexts
        self._budget = max(settings.thinking_token_budget, SMALLEST_BUDGET)

    def opening(self) -> str:
        return f"{block('memory', self._saved())}\n\n{block('recent_turns', self._summaries())}"

    def recall(self, wanted: RecallContext) -> str:
        if not (wanted.context_ids or wanted.turn_numbers or wanted.keywords):
            raise MistakeError("Give contextIds, turnNumbers or keywords.")
        found = self._history.catalog_for_agents.recall(
            self.project,
            ids=wanted.context_ids[:MOST_SUMMARIES],
            numbers=wanted.turn_numbers[:MOST_SUMMARIES],
            keywords=wanted.keywords[:MOST_SUMMARIES],
            limit=min(self._most_recalled * 5, MOST_SUMMARIES),  # some may be Soul's own
        )
        turns = [turn for turn in found if self._may_read(turn)][: self._most_recalled]
        self.shown += [turn.id for turn in turns]
        self.recalled.update(turn.id for turn in turns)
        room = int(self._budget * RECALL_SHARE)
        texts = (f"id {t.id}, turn {t.number}\n{clipped(t.context, room)}" for t in turns)
        return "\n".join(block("turn", text) for text in texts) or "No turn matches."

    def find_quote(self, quote: str, turn_id: str) -> tuple[StoredTurn, str]:
        """The turn in which the person typed these words, and the words as they were typed."""
        words = quote.strip(' \n"“”「」.。').split()
        if estimate_tokens(" ".join(words)) <= SHORTEST_QUOTE:
            raise MistakeError("The quote is too short. Quote the person's whole sentence.")
        shape = re.compile(r"\s*".join(map(re.escape, words)), re.IGNORECASE)
        for candidate in dict.fromkeys([turn_id, *reversed(self.shown)]):
            turn = self._history.catalog_for_agents.turn(candidate)
            if turn is None or turn.headless or not self._may_read(turn):
                continue
            if sentence := _sentence_with(shape, turn.prompt):
                return turn, sentence
        raise MistakeError("The person did not type that quote. Copy their words exactly.")

    def cited_in(self, answer: str) -> tuple[str, ...]:
        return tuple(sorted({turn for turn in self.shown if turn in answer}, key=answer.index))

    def _may_read(self, turn: StoredTurn | TurnSummary) -> bool:
        in_scope = self.project is None or turn.project == str(self._main)
        return in_scope and turn.agent != OWN_AGENT

    def _saved(self) -> str:
        memory, texts = self._memory, {}
        for place in destinations_for(self.project):
            if isinstance(place, OnlyMe):  # no agreement to an endpoint names it
                continue
            title = "This project" if place.project else str(place.label(memory.places))
            texts[title] = memory.text_of(place).strip()
        written = {title: text for title, text in texts.items() if text}
        room = int(self._budget * MEMORY_SHARE) // max(len(written), 1)
        return "\n\n".join(
            f"{title}:\n{clipped(mask_secrets(text), room)}" for title, text in written.items()
        )

    def _summaries(self) -> str:
        recent = self._history.recent(self.project, limit=MOST_SUMMARIES)
        turns = [turn for turn in recent if self._may_read(turn)]
        room = int(self._budget * SUMMARIES_SHARE)
        turns = turns[: count_fitting((turn.entry for turn in turns), room)][::-1]
        self.shown += [turn.id for turn in turns]
        return "\n".join(turn.entry for turn in turns)


def _sentence_with(shape: re.Pattern[str], prompt: str) -> str:
    """Widen a quote to its sentence, so that it cannot leave out a "never"."""
    typed = "".join(f"{sentence.text}\n" for sentence in typed_sentences(prompt))
    match = shape.search(typed)
    if not match:
        return ""
    return typed[typed.rfind("\n", 0, match.start()) + 1 : typed.index("\n", match.end())]
