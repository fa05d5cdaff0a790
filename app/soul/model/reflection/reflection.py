"""Reflection: on request, a model of the person's choice studies past turns and tidies up."""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.core import Soul
from soul.model.reflection import outcome
from soul.model.reflection.actions import Actions
from soul.model.reflection.client import Client
from soul.model.reflection.endpoint import Endpoint, Key
from soul.model.reflection.evidence import Grounds
from soul.model.reflection.loop import MOST_STEPS, Loop
from soul.model.reflection.outcome import CancelledError, Ending, Outcome, Progress
from soul.model.reflection.reviewing import OnProgress, Reviewer
from soul.model.review.messages import DAY, Scope
from soul.model.review.review import Status
from soul.model.storage.settings import ReflectionSettings

REVIEW_TIMEOUT = 300.0  # seconds at least, as a local model reads a batch slowly


class Reflection:
    def __init__(self, soul: Soul) -> None:
        self._storage = soul.storage
        self._memory = soul.memory
        self._history = soul.history
        self._inbox = soul.inbox
        self._review = soul.review

    @property
    def settings(self) -> ReflectionSettings:
        return self._storage.settings.get().reflection

    @property
    def is_set_up(self) -> bool:
        return bool(self.settings.endpoint.strip() and self.settings.model.strip())

    def set_up(self, endpoint: str | None = None, model: str | None = None) -> None:
        """Store the settings. None leaves one as it is; an empty endpoint switches it off."""
        if endpoint and endpoint.strip():
            Endpoint.of(endpoint)
        given = {"endpoint": endpoint, "model": model}
        changes = {name: value.strip() for name, value in given.items() if value is not None}
        self._change(lambda now: replace(now, **changes))

    @property
    def preset(self) -> str | None:
        now = self.settings
        return next(
            (name for name, each in outcome.PRESETS.items() if each.applied_to(now) == now), None
        )

    @property
    def key(self) -> Key:
        return self._key(self.settings)

    @property
    def needs_agreement(self) -> bool:
        """Whether the person has yet to agree to this endpoint."""
        return self.settings.agreed_endpoint != self.settings.endpoint

    def agree(self) -> None:
        self._change(lambda now: replace(now, agreed_endpoint=now.endpoint))

    def disclosure(self) -> Message:
        """What a run sends, and where."""
        return Message(
            "Reflection sends text to {model} at {server}: your task, About You and your rules, "
            "and from the project you run it on (or all, if you choose that) the memory file, "
            "pending candidates, summaries of past turns and each turn that the model recalls. "
            "Secrets that Soul recognises are masked. {route}",
            **self._recipient(),
        )

    def review_disclosure(self) -> Message:
        return Message(
            "A review sends the messages that you typed, the agent's words before a short one, "
            "saved lines and cards to {model} at {server}. Secrets that Soul recognises "
            "are masked. {route}",
            **self._recipient(),
        )

    def review(
        self, on_progress: OnProgress = lambda *_: None, cancel: threading.Event | None = None
    ) -> Status:
        """Answer the open review. Blocks until it is done or cancelled."""
        settings = self.settings
        patient = replace(settings, request_timeout=max(settings.request_timeout, REVIEW_TIMEOUT))
        with suppress(CancelledError):
            Reviewer(
                self._review, self._client(patient, cancel), settings.model, on_progress
            ).answer_all()
        return self._review.status()

    def start_daily_review(self) -> bool:
        """Open a review of all projects, if that is wanted, a day has passed and none is open."""
        database, now = self._storage.database, self._storage.clock()
        if not (self.settings.daily_review and self.is_set_up) or self.needs_agreement:
            return False
        if (
            now < (database.fact("daily review") or 0) + DAY
            or self._review.status().state == "open"
        ):
            return False
        database.set_fact("daily review", int(now))
        return bool(self._review.start(Scope()).messages)

    def run(
        self,
        task: str,
        project: Path | None,
        on_progress: Callable[[Progress], None] = lambda _: None,
        cancel: threading.Event | None = None,
        preset: str | None = None,
    ) -> Outcome:
        """Run a reflection to its end. An empty task is the default; no project means all.

        Raises SoulError only if the run cannot start. Later failures are in the outcome.
        """
        settings = outcome.PRESETS[preset].applied_to(self.settings) if preset else self.settings
        client = self._client(settings, cancel)
        if project:
            self._memory.projects.require_watched(project)
        task = mask_secrets(task.strip()) or outcome.DEFAULT_TASK
        evidence = Grounds(self._memory, self._history, project, settings)
        actions = Actions(evidence, self._history, self._inbox)
        loop = Loop(settings, client, evidence, actions, on_progress)
        ending, message = _run_to_its_end(loop, task)
        answer = mask_secrets(loop.finish.answer) if loop.finish else ""
        return Outcome(
            ending=ending,
            message=message,
            answer=answer,
            cited=evidence.cited_in(answer),
            changes=tuple(actions.changes),
            progress=loop.progress,
            turn=self._keep(task, project, loop, actions),
        )

    def _keep(self, task: str, project: Path | None, loop: Loop, actions: Actions) -> str | None:
        """Store the run as a turn. Without a summary from `finish`, the last thought serves."""
        finish = loop.finish
        replies = [*loop.thoughts, *(str(change.description) for change in actions.changes)]
        replies += [finish.answer] if finish else []
        if not replies:
            return None
        return self._history.add_own_turn(
            str(uuid.uuid4()),
            project,
            task=task,
            replies=replies,
            tools=loop.calls,
            summary=(finish.summary or finish.answer) if finish else replies[-1],
            insights=finish.insights if finish and finish.insights else loop.thoughts[-3:],
        ).id

    def _recipient(self) -> dict[str, Any]:
        endpoint = _endpoint(self.settings)
        if endpoint.is_local:
            route = Message("That server is on this computer.")
        elif endpoint.is_encrypted:
            route = Message("That text leaves this computer.")
        else:
            route = Message("That text and your key leave this computer without encryption.")
        return {"model": self.settings.model, "server": endpoint.origin, "route": route}

    def _client(self, settings: ReflectionSettings, cancel: threading.Event | None) -> Client:
        key = self._key(settings)
        if settings.agreed_endpoint != settings.endpoint:
            raise SoulError("Nothing was sent. First agree to what reflection sends.")

        def is_agreed() -> bool:
            return self.settings.endpoint == self.settings.agreed_endpoint == settings.endpoint

        return Client(settings, key.read(), cancel or threading.Event(), is_agreed)

    def _key(self, settings: ReflectionSettings) -> Key:
        return Key(_endpoint(settings), settings.key_variable, self._storage.locations.environment)

    def _change(self, change: Callable[[ReflectionSettings], ReflectionSettings]) -> None:
        self._storage.settings.update(lambda now: replace(now, reflection=change(now.reflection)))


def _endpoint(settings: ReflectionSettings) -> Endpoint:
    if not (settings.endpoint.strip() and settings.model.strip()):
        raise SoulError(
            "Reflection needs a model: set reflection.endpoint and reflection.model in settings."
        )
    return Endpoint.of(settings.endpoint)


def _run_to_its_end(loop: Loop, task: str) -> tuple[Ending, Message]:
    try:
        loop.run(task)
    except (CancelledError, KeyboardInterrupt):
        return "cancelled", Message("Cancelled.")
    except SoulError as error:
        return "failed", error.message
    if loop.finish is None:
        return "limit", Message("Stopped at the limit of {steps} steps.", steps=MOST_STEPS)
    if not loop.calls:
        return "done", Message("Nothing changed: the model called no tool, and may not be able to.")
    return "done", Message("Done.")
