"""One run: think until sure or out of budget, then act until done."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from soul.model.base.arguments import ToolArguments
from soul.model.base.messages import SoulError
from soul.model.reflection import prompts, tools
from soul.model.reflection.actions import Action, Actions
from soul.model.reflection.client import Client
from soul.model.reflection.evidence import Grounds
from soul.model.reflection.outcome import Progress
from soul.model.reflection.replies import ChatMessage, ModelCall, Reply
from soul.model.reflection.tools import MistakeError
from soul.model.storage.settings import ReflectionSettings

MOST_STEPS = 10
LONGEST_REPLY, SHORTEST_REPLY = 2_048, 256  # tokens

_CALL_AS_TEXT = re.compile(r'<tool_call>|<function=|\[TOOL_CALLS]|\{\s*"(?:name|tool_calls?)"\s*:')


@dataclass(eq=False)
class Loop:
    _settings: ReflectionSettings
    _client: Client
    _evidence: Grounds
    _actions: Actions
    _on_progress: Callable[[Progress], None]

    def __post_init__(self) -> None:
        self.progress = Progress()
        self.thoughts: list[str] = []
        self.calls: Counter[str] = Counter()
        self.finish: tools.Finish | None = None
        self._messages: list[ChatMessage] = [{"role": "system", "content": prompts.ROLE}]
        self._may_recall = self._settings.enable_recall and self._settings.max_recall_contexts > 0
        self._wants_to_think = self._settings.enabled
        self._mistakes = 0
        self._has_tried_a_tool = False

    def run(self, task: str) -> None:
        """Work on the task. Afterwards `finish` is None if the model ran out of steps."""
        self._say(f"{self._evidence.opening()}\n\nThe task: {task}")
        if self._may_think():
            self._think()
        self._act()

    def _may_think(self) -> bool:
        return (
            self._wants_to_think
            and self.progress.rounds < self._settings.max_thinking_rounds
            and self.progress.tokens < self._settings.thinking_token_budget
        )

    def _think(self) -> None:
        self._say(prompts.THINK.format(rounds=self._settings.max_thinking_rounds))
        offered: list[type[ToolArguments]] = [tools.ContinueThinking]
        offered += [tools.RecallContext] if self._may_recall else []
        while self._may_think():
            self._report(replace(self.progress, rounds=self.progress.rounds + 1))
            left = self._settings.thinking_token_budget - self.progress.tokens
            reply = self._ask(offered, max(SHORTEST_REPLY, min(left, LONGEST_REPLY)))
            self.thoughts += [reply.text] if reply.text else []
            self._answer(reply, offered)

    def _act(self) -> None:
        self._report(replace(self.progress, phase="acting", focus=""))
        self._say(f"{self._actions.list_inbox()}\n\n{prompts.ACT}")
        offered: list[type[ToolArguments]] = [tools.ProposeMemory, tools.RewordCandidate]
        offered += [tools.DemoteCandidate, tools.Finish]
        offered += [tools.RecallContext, tools.WriteSummary] if self._may_recall else []
        for step in range(1, MOST_STEPS + 1):
            if step == MOST_STEPS:
                self._say(prompts.LAST_STEP)
            reply = self._ask(offered, LONGEST_REPLY)
            if reply.text and not reply.calls and not _CALL_AS_TEXT.search(reply.text):
                self.finish = tools.Finish(reply.text)
            else:
                self._answer(reply, offered)
            if self.finish:
                return

    def _ask(self, offered: Sequence[type[ToolArguments]], most_tokens: int) -> Reply:
        reply = self._client.ask(
            self._messages,
            [tools.describe(tool) for tool in offered],
            most_tokens,
            on_pause=lambda why: self._on_progress(replace(self.progress, waiting=why)),
        )
        self._messages.append(reply.as_message())
        self._has_tried_a_tool |= bool(reply.calls)
        self._report(replace(self.progress, tokens=self.progress.tokens + reply.tokens))
        return reply

    def _answer(self, reply: Reply, offered: Sequence[type[ToolArguments]]) -> None:
        """Carry out each call. A reply counts as one mistake if anything in it fails."""
        mistakes = [mistake for call in reply.calls if (mistake := self._try(call, offered))]
        if not reply.calls:
            mistakes = [prompts.CUT_SHORT if reply.is_cut_short else prompts.NO_CALL]
            self._say(f"{mistakes[0]} {prompts.CALL_A_TOOL}")
        self._mistakes = self._mistakes + 1 if mistakes else 0
        if not mistakes:
            return
        self.finish = None  # its answer may claim what has just failed
        if self._mistakes >= self._settings.max_consecutive_mistakes:
            raise self._giving_up(mistakes[0])

    def _try(self, call: ModelCall, offered: Sequence[type[ToolArguments]]) -> str:
        """Carry out one call, and give the mistake if there was one."""
        mistake = ""
        try:
            result = self._carry_out(tools.parse_call(call, offered))
            self.calls[call.name] += 1
        except MistakeError as error:
            mistake, result = str(error), f"Error: {error}"
        self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return mistake

    def _carry_out(self, tool: ToolArguments) -> str:
        if isinstance(tool, Action):
            return self._actions.carry_out(tool)
        match tool:
            case tools.RecallContext():
                text = self._evidence.recall(tool)
                self._report(replace(self.progress, recalls=self.progress.recalls + 1))
                return text
            case tools.ContinueThinking():
                self._wants_to_think = tool.continue_thinking
                self.thoughts += [tool.reason] if tool.reason else []
                self._report(replace(self.progress, focus=tool.next_focus[:200]))
            case tools.Finish():
                self.finish = tool
        return "Noted."

    def _giving_up(self, mistake: str) -> SoulError:
        if not self._has_tried_a_tool:
            return SoulError(
                "{model} did not call any tool. Reflection needs a model with tool support.",
                model=self._settings.model,
            )
        return SoulError(
            "Stopped after {count} faulty replies in a row from {model}. The last: {mistake}",
            count=self._mistakes,
            model=self._settings.model,
            mistake=mistake,
        )

    def _say(self, text: str) -> None:
        # Joins what is said in a row, since some chat templates insist on taking turns.
        if self._messages[-1]["role"] == "user":
            text = f"{self._messages.pop()['content']}\n\n{text}"
        self._messages.append({"role": "user", "content": text})

    def _report(self, progress: Progress) -> None:
        self.progress = progress
        self._on_progress(progress)
