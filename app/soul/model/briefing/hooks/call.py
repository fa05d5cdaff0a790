"""Answers an agent's hooks. Whatever goes wrong, the agent carries on and the person is told."""

# ruff: noqa: PLC0415 - each event imports only what it needs

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from soul.model.agents.formats.markdown import block_content
from soul.model.agents.hooks import Hooks, Payload, text_of
from soul.model.agents.spec import RULE_FOLDERS, SHARED_FILE
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder
from soul.model.base.tool_requests import parse_request
from soul.model.briefing.hooks.deliveries import Deliveries
from soul.model.briefing.prefix.composer import Composer
from soul.model.briefing.prefix.sections import PERSONAL, Prefix
from soul.model.guards.store import GuardFile
from soul.model.memory.destinations import ABOUT_YOU, Places
from soul.model.storage.storage import Storage

if TYPE_CHECKING:
    from soul.model.briefing.hooks.session_files import SessionFiles

OF_THE_PROJECT = ("project_prompt", "recent_turns")
PRIVATE = (*PERSONAL, *OF_THE_PROJECT)


class HookCall:
    def __init__(
        self, hooks: Hooks, storage: Storage, places: Places, follow_projects: Callable[[], None]
    ) -> None:
        self._called_as = hooks.spec.id
        self._hooks = hooks
        self._storage = storage
        self._places = places
        self._follow_projects = follow_projects
        self._guards = GuardFile(storage)
        self._composer = Composer(storage, places)
        self._failures = self._composer.failures

    def answer(self, event: str, request: bytes) -> str:
        """The JSON to print, or nothing."""
        reply = None
        handlers: dict[str, Callable[[Payload], Payload | None]] = {
            "start": self._start,
            "tool": self._tool,
            "after": self._after,
            "compacted": self._compacted,
        }
        try:
            if event not in handlers:
                raise SoulError("{event} is not a hook that this Soul knows.", event=event)
            payload = self._parse(request)
            if (hooks := self._hooks.for_caller(payload)) is None:
                return ""
            self._hooks = hooks
            reply = handlers[event](payload)
        except Exception as error:
            self._failures.append(error)
        self._report(event)
        return json.dumps(reply) if reply else ""

    def _parse(self, request: bytes) -> Payload:
        if (payload := parse_request(request)) is not None:
            return payload
        self._failures.append(SoulError("The agent's request was not a JSON object."))
        return {}

    def _start(self, payload: Payload) -> Payload | None:
        hooks = self._hooks
        audience = hooks.audience(payload)
        if audience == "stranger":
            return None
        folder = self._folder(payload)
        withheld: tuple[str, ...] = () if audience == "owner" else PRIVATE
        if folder and not self._finish_parting(folder):
            withheld += OF_THE_PROJECT
        whole = self._composer.for_hook(
            hooks.instructions,
            folder.resolve() if folder else None,
            hooks.continued_session(payload),
            is_subagent=payload.get("hook_event_name") == "SubagentStart" or "agentName" in payload,
            subagent_type=text_of(payload, "agent_type", "agentType"),
        )
        prefix = whole.without(withheld).within(hooks.spec.cap)
        given = hooks.already_given(payload, (section.text for section in prefix.sections))
        new = tuple(section for section in prefix.sections if section.text not in given)
        if folder:
            self._places.projects.note_visit(folder)
            self._announce_unseen_rules(folder.resolve())
        self._storage.keep_memory()
        self._guards.keep_copy()
        self._announce_stale_block()
        is_for_tools = audience == "owner" and hooks.spec.starts_servers_elsewhere
        Deliveries(self._storage).note(hooks.spec.id, folder if is_for_tools else None)
        text = Prefix(new, prefix.cut).text if new else ""
        if payload.get("source") == "compact":
            self._compacted(payload)
        if hooks.spec.tells_after:  # the hook for that may be too new for this session
            text += self._session(payload).take_untold()
        return hooks.inject(payload, text + hooks.reminder(payload, self._storage.settings.get()))

    def _finish_parting(self, folder: Path) -> bool:
        """Let a clone that has left the folder's project take its own. False if that failed."""
        try:
            if self._places.projects.is_parting(folder):
                self._follow_projects()
        except Exception as error:
            self._failures.append(error)
            return False
        return True

    def _tool(self, payload: Payload) -> Payload | None:
        from soul.model.briefing.hooks.tool_call import BeforeTool

        if approval := self._hooks.approval(payload):
            return approval
        parts = (self._storage, self._places.projects, self._guards, self._composer)
        return BeforeTool(self._called_as, self._hooks, *parts, payload).answer()

    def _after(self, payload: Payload) -> Payload | None:
        from soul.model.guards.run_first import RunRecords

        awaited = self._session(payload).take_awaited()
        for top, commands in () if self._hooks.has_failed(payload) else awaited.runs.items():
            RunRecords(self._storage, Path(top)).note(commands)
        return self._hooks.tell(payload, awaited.text) if awaited.text else None

    def _compacted(self, payload: Payload) -> None:
        self._session(payload).note_compaction()

    def _session(self, payload: Payload) -> "SessionFiles":
        from soul.model.briefing.hooks.session_files import SessionFiles

        return SessionFiles(self._called_as, self._hooks, self._storage, payload)

    def _folder(self, payload: Payload) -> Path | None:
        named = self._hooks.working_folder(payload)
        if named is None:
            return None
        if is_folder(Path(named)):
            return Path(named).absolute()
        self._failures.append(SoulError("There is no folder {path}.", path=named))
        return None

    def _announce_stale_block(self) -> None:
        # About You may have been edited while Soul was not running.
        own_files = self._hooks.instructions.global_files()
        blocks = [block for file in own_files if (block := block_content(file.text)) is not None]
        if blocks and set(blocks) != {self._composer.for_block(own_files).text.strip()}:
            self._storage.memory_changed.announce(ABOUT_YOU.file(self._places))

    def _announce_unseen_rules(self, folder: Path) -> None:
        # No scan may have come across this project yet.
        others = RULE_FOLDERS.keys() - self._hooks.spec.rule_folders.keys()
        if any(
            is_folder(top / name) for top in self._composer.way_down(folder)[:1] for name in others
        ):
            from soul.model.briefing.scoped.index import ScopedIndex

            root = self._places.projects.around(folder).path
            if str(root) not in ScopedIndex(self._storage).read():
                self._storage.memory_changed.announce(root / SHARED_FILE)

    def _report(self, event: str) -> None:
        topic = f"hook-{self._hooks.spec.id}-{event if event in ('tool', 'after') else 'start'}"
        if not self._failures:
            self._storage.notices.clear(topic)
            return
        note = Message(
            "Soul's hook for {agent} could not do all of its work: {cause}",
            agent=self._hooks.spec.name,
            cause=self._composer.cause,
        )
        self._storage.notices.post(topic, note)
