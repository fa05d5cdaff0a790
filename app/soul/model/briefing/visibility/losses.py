"""Says why a part of a file does not reach an agent, and what would let it."""

from pathlib import Path
from typing import NamedTuple

from soul.model.base.messages import Message
from soul.model.briefing.prefix.composer import BRIEF_CHARACTERS, Source
from soul.model.briefing.prefix.sections import PERSONAL
from soul.model.briefing.visibility.context import AgentContext
from soul.model.briefing.visibility.fixes import Fixes, needs_connection
from soul.model.briefing.visibility.report import Cause, Fix
from soul.model.storage.service import Storage


class Loss(NamedTuple):
    cause: Cause
    reason: Message
    fix: Fix | None = None


class Losses:
    def __init__(self, storage: Storage, fixes: Fixes) -> None:
        self._storage = storage
        self._fixes = fixes

    def explain(self, context: AgentContext, path: Path) -> Loss:
        """For a file of which something is known to be missing."""
        source = context.source(path)
        if source and source.failure:
            return Loss("ignored", source.failure)
        if source and self.brief_end(source) is not None:
            return Loss("cut", brief_message())
        if source and context.hooks_run and source.section in context.prefix.cut:
            return Loss("cut", context.cap_message(), self.past_cap(context, source))
        file = context.file(path)
        if file is None or file.reason is None:
            return self.no_hook(context) if source else Loss("ignored", context.unread_message())
        if needs_connection(context, file):
            return self.no_hook(context)
        reason = file.reason
        if source and context.obstacle:  # or the hook would have made up for it
            reason = Message("{reason} {advice}", reason=reason, advice=context.obstacle.advice)
        cause: Cause = file.status if file.status in ("shadowed", "cut") else "ignored"
        return Loss(cause, reason, self._fixes.for_file(context, file))

    def no_hook(self, context: AgentContext) -> Loss:
        if context.obstacle:
            return Loss("not_connected", context.obstacle.advice)
        reason = Message("{agent} is not connected to Soul.", agent=context.name)
        return Loss("not_connected", reason, self._fixes.connect(context))

    def past_cap(self, context: AgentContext, source: Source) -> Fix | None:
        if source.section in PERSONAL:
            return self._fixes.of(context.instructions.global_import(source.path))
        file = context.file(source.path)
        return self._fixes.for_file(context, file) if file else None

    def brief_end(self, source: Source) -> int | None:
        """Where brief mode cuts it, if it does."""
        is_long = source.section == "system_memory" and len(source.text.strip()) > BRIEF_CHARACTERS
        if not (is_long and self._storage.settings.get().brief):
            return None
        return len(source.text) - len(source.text.lstrip()) + BRIEF_CHARACTERS


def brief_message() -> Message:
    return Message("Brief mode sends only the first {count} characters.", count=BRIEF_CHARACTERS)
