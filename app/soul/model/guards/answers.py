"""What an agent is told when its call meets guards: a refusal, a question or a reminder."""

from collections.abc import Sequence

from soul.model.agents.hooks import GUARD_MARK, Payload
from soul.model.guards.breaches import Breach
from soul.model.guards.matching import is_stopped
from soul.model.guards.stops import Stops
from soul.model.guards.store import Guard
from soul.model.guards.tool_use import ToolUse

# A model reads these. None says how the person can allow a call.
REFUSAL = (
    "{guard} refused this, because it breaks {rule} Follow the rule, and do not work around it."
)
RUN_FIRST = (
    "{guard} refused this, because of {rule} Run {commands} first, since it has not passed with "
    "the files as they are now. Then try again."
)
ASK_FIRST = (
    "{guard} refused this, because it falls under {rule} Stop and ask the user, and try again "
    "only when they tell you to. Do not work around it."
)
NOT_FOR_AGENTS = "{guard} refused this, because only the user may do it."
REMINDER = (
    "{guard} noticed that this call adds “{text}” to {file}, which falls under {rule} "
    "Take it out again, unless this is an exception that the rule allows."
)
QUESTION = "{guard} asks because of your rule: “{rule}”"  # for the person
ALLOWING = Guard("", "soul guard allow")


class Answers:
    """Words the answers to one call. The rule is quoted only to the person, not to others."""

    def __init__(self, use: ToolUse, stops: Stops) -> None:
        self._use = use
        self._stops = stops
        self._is_owner = use.hooks.audience(use.payload) == "owner"

    def step_in(self, breaches: Sequence[Breach]) -> Payload | None:
        """Refuse or ask, unless the person has allowed it. A refusal outranks a question."""
        if any(is_stopped(ALLOWING, run) for run in self._use.runs):
            return self._use.hooks.deny(NOT_FOR_AGENTS.format(guard=GUARD_MARK))
        stopping = sorted(
            (b for b in breaches if b.guard.effect != "tell"), key=lambda b: b.guard.ask
        )
        left = [b for b in stopping if not (self._is_owner and self._stops.is_allowed(b.guard))]
        # A yes is used up only by a call that goes through.
        each_once = {breach.guard.target_id: breach for breach in stopping}.values()
        left = left or [breach for breach in each_once if not self._stops.use_up(breach.guard)]
        return self._stop(left[0]) if left else None

    def reminders(self, breaches: Sequence[Breach]) -> list[str]:
        found = []
        for guard, file, _ in (b for b in breaches if b.guard.effect == "tell" and self._is_owner):
            self._stops.note(guard)
            words = {"text": guard.adding, "file": file, "rule": self._quoted(guard)}
            found.append(REMINDER.format(guard=GUARD_MARK, **words))
        return found

    def _stop(self, breach: Breach) -> Payload:
        guard, hooks = breach.guard, self._use.hooks
        self._stops.note(guard)
        reason = RUN_FIRST if guard.after else REFUSAL
        if guard.ask and self._is_owner:
            question = QUESTION.format(guard=GUARD_MARK, rule=guard.rule)
            if asking := hooks.ask(self._use.payload, question):
                return asking
            self._stops.ask_later(guard, hooks.spec.name, breach.what, breach.root.name)
            reason = RUN_FIRST if guard.after else ASK_FIRST
        commands = " or ".join(f"`{command}`" for command in guard.after)
        return hooks.deny(
            reason.format(guard=GUARD_MARK, rule=self._quoted(guard), commands=commands)
        )

    def _quoted(self, guard: Guard) -> str:
        return (
            f"a rule that the user saved: “{guard.rule}”"
            if self._is_owner
            else "a rule of the owner's."
        )
