"""Answers the hook before a tool call, with the sandbox, the guards and the scoped rules."""

from collections.abc import Callable
from itertools import compress
from pathlib import Path
from typing import TypeVar

from soul.model.agents.hooks import Hooks, Payload, plugin_reply
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.paths import real_path
from soul.model.briefing.hooks.session_files import Awaited, SessionFiles
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.sections import escaped
from soul.model.briefing.scoped.index import ScopedIndex
from soul.model.guards.answers import Answers
from soul.model.guards.breaches import Breaches
from soul.model.guards.clearance_writer import ClearanceWriter, Scopes
from soul.model.guards.stops import Stops
from soul.model.guards.store import GuardFile
from soul.model.guards.tool_use import ToolUse
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

T = TypeVar("T")


class BeforeTool:
    """Serves one call. A part that fails is added to the composer's failures; the rest go on."""

    def __init__(
        self,
        called_as: str,
        hooks: Hooks,
        storage: Storage,
        projects: Projects,
        guards: GuardFile,
        composer: Composer,
        payload: Payload,
    ) -> None:
        self._hooks = hooks
        self._storage = storage
        self._guards = guards
        self._composer = composer
        self._payload = payload
        self._clearances = ClearanceWriter(called_as, hooks, storage, projects, guards)
        self._session = SessionFiles(called_as, hooks, storage, payload)
        self._use = ToolUse(hooks, storage, projects, payload, composer.failures)
        self._breaches = Breaches(self._use, storage, projects, guards)
        self._scopes: Scopes | None = None

    def answer(self) -> Payload | None:
        """Refuse, ask, tell, or allow a reference. None leaves it to the agent's own approval."""
        reply = self._reply()
        self._attempt(self._guards.keep_copy)
        if reply is None and (scopes := self._scopes) and not self._composer.failures:
            self._attempt(lambda: self._clearances.grant(self._payload, scopes))
        return reply

    def _reply(self) -> Payload | None:
        hooks, answers = self._hooks, Answers(self._use, Stops(self._storage))
        verdict = self._attempt(self._use.ask_sandbox)
        if verdict and verdict.answer == "deny":
            return hooks.deny(f"Soul's sandbox refused this: {verdict.reason}")
        breaches = self._breaches.all()
        stop = answers.step_in(breaches)
        runs = self._breaches.awaited_runs()  # the person may yet say yes
        if stop or (verdict and verdict.place == "reference"):
            return self._awaiting(
                stop or hooks.allow(str(verdict and verdict.reason)), Awaited("", runs)
            )
        text = "".join(f"{escaped(reminder)}\n\n" for reminder in answers.reminders(breaches))
        text += self._attempt(lambda: self._scoped_rules(text)) or ""
        if hooks.spec.tells_after:
            return self._awaiting(None, Awaited(text, runs))
        return self._awaiting(hooks.tell(self._payload, text) if text else None, Awaited("", runs))

    def _awaiting(self, reply: Payload | None, awaited: Awaited) -> Payload | None:
        """Leave work for the hook after the call, which a plugin must be asked to call."""
        if awaited == Awaited():
            return reply
        self._attempt(lambda: self._session.await_result(awaited))
        if not self._hooks.spec.is_plugin:
            return reply
        output = (reply or {}).get("hookSpecificOutput", {})
        return plugin_reply(self._hooks, {**output, "awaitsResult": True})

    def _scoped_rules(self, beside: str) -> str:
        """Word the rules for the call's files that this context has not had."""
        from soul.model.briefing.scoped.rules import ScopedRules  # noqa: PLC0415 - not for a refusal

        use, hooks = self._use, self._hooks
        scoped = ScopedRules(
            hooks.instructions, self._composer, real_path(use.session_folder), asks_git=True
        )
        rules = scoped.lacking_for(Path(file.path) for file in use.files)
        self._scopes = scoped.seen
        if not rules or hooks.audience(self._payload) == "stranger":
            return ""
        had = self._session.has_given(rule.name for rule in rules)
        new = scoped.fitting(
            [r for r, is_old in zip(rules, had, strict=True) if not is_old], beside
        )
        if not new:
            return ""
        ours = self._session.give(rule.name for rule in new)
        if hooks.spec.id not in ScopedIndex(self._storage).read().get(str(use.roots[0]), ()):
            self._storage.memory_changed.announce(use.roots[0] / SHARED_FILE)
        return scoped.as_prefix(compress(new, ours), beside).text

    def _attempt(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except Exception as error:
            self._composer.failures.append(error)
            return None
