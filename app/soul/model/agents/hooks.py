"""What each agent's `hooks.py` provides. The defaults are the protocol that most of them share."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal

from msgspec import Struct

from soul.model.agents.formats.globs import expand_braces
from soul.model.agents.formats.jsonc import listed
from soul.model.agents.instructions import Instructions
from soul.model.agents.spec import Access, FileTool, PatchTool, SearchTool
from soul.model.storage.settings import Settings

Payload = Mapping[str, Any]
# Who is at the other end. A helper works on the project, perhaps on a stranger's behalf.
Audience = Literal["owner", "helper", "stranger"]

# Only the end of a log can still be in the model's context.
TRANSCRIPT_TAIL_BYTES = 32 * 1024 * 1024

SCOPED_FILE = "scoped.json"  # in the data folder: the agents that each project has rules for
GUARD_MARK = "Soul's guard"  # in all that a guard says, so that a log shows the call was not run


class ToolCall(Struct, frozen=True):
    access: Access
    paths: tuple[str, ...] = ()  # as the model wrote them
    patch: str = ""  # an `apply_patch` envelope, which names more


class Hooks:
    COMPACTION_MARK: ClassVar[bytes] = b"\0"  # in the log; what precedes it has left the context
    # The starts at which the log is up to date, and so shows what the session holds already.
    LOGGED_STARTS: ClassVar[tuple[str, ...]] = ("resume", "fork")
    OWN_READING: ClassVar[tuple[str, ...]] = ()  # folders in its home that it must be able to read

    def __init__(self, instructions: Instructions) -> None:
        self.instructions = instructions
        self.spec = instructions.spec

    def for_caller(self, payload: Payload) -> "Hooks | None":
        """Choose the hooks of the program that really calls. None leaves it to another hook."""
        return self

    def approval(self, payload: Payload) -> Payload | None:
        """The reply to a call of Soul's own tools, where no setting can approve them."""
        return None

    def working_folder(self, payload: Payload) -> str | None:
        return text_of(payload, "cwd") or "."

    def working_folders(self, payload: Payload) -> list[str]:
        """The folders whose projects have a say in a tool call. Paths start at the first."""
        return [text_of(payload, "cwd") or "."]

    def audience(self, payload: Payload) -> Audience:
        return "owner"

    def continued_session(self, payload: Payload) -> str | None:
        """The session's id, unless it is new."""
        is_continued = payload.get("source") in ("resume", "compact")
        return text_of(payload, "session_id") or None if is_continued else None

    def already_given(self, payload: Payload, texts: Iterable[str]) -> set[str]:
        """Those of `texts` that the session still holds from an earlier start."""
        if text_of(payload, "source", "hook_event_name") not in self.LOGGED_STARTS:
            return set()
        context = self.transcript(payload).rpartition(self.COMPACTION_MARK)[2]
        return {text for text in texts if as_logged(text) in context}

    def transcript(self, payload: Payload) -> bytes:
        try:
            with Path(text_of(payload, "transcript_path")).open("rb") as log:
                log.seek(max(0, log.seek(0, 2) - TRANSCRIPT_TAIL_BYTES))
                return log.read()
        except (OSError, ValueError):
            return b""

    def reminder(self, payload: Payload, settings: Settings) -> str:
        """Words to add after the prefix on this occasion."""
        return ""

    def inject(self, payload: Payload, text: str) -> Payload | None:
        event = text_of(payload, "hook_event_name") or "SessionStart"
        output = {"hookEventName": event, "additionalContext": text}
        return {"hookSpecificOutput": output} if text else None

    def tool_use(self, payload: Payload) -> tuple[str, Payload]:
        arguments = payload.get("tool_input")
        return text_of(payload, "tool_name"), arguments if isinstance(arguments, dict) else {}

    def tool_call(self, tool: str, arguments: Payload) -> ToolCall | None:
        """What a file tool is about to touch."""
        match self.spec.file_tools.get(tool):
            case FileTool(access, path_keys):
                paths = (text_of(arguments, key) for key in path_keys)
                return ToolCall(access, tuple(filter(None, paths)))
            case SearchTool(folder_key, pattern_key):
                named = arguments.get(pattern_key) or ""
                return _search_call(
                    text_of(arguments, folder_key), *map(str, listed(named) or [named])
                )
            case PatchTool(text_keys):
                return ToolCall("edit", patch=text_of(arguments, *text_keys))
        return None

    def readings(self, path: str) -> list[str]:
        """What else the agent may take a path to mean, if `is_plain` is false of it."""
        return [path.strip()]

    def guesses(self, call: ToolCall, cwd: Path, folders: Iterable[Path]) -> list[str]:
        """The files in `folders` that the agent may use in place of one that does not exist."""
        return []

    def tell(self, payload: Payload, text: str) -> Payload | None:
        """A reply to a tool hook that puts text beside the call's result."""
        return self.inject({"hook_event_name": "PreToolUse", **payload}, text)

    def has_failed(self, payload: Payload) -> bool:
        """Whether the hook after a shell call is told that the command failed."""
        return payload.get("failed") is True

    def context_of(self, payload: Payload) -> object:
        """What tells apart a session's contexts, where no hook says that a new one has begun."""
        return text_of(payload, "agent_id")

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        """Where the agent keeps its plans and notes, which the sandbox lets it write."""
        return []

    def own_reading(self, payload: Payload) -> list[Path]:
        """What it must be able to read besides, such as skills and long tool results."""
        own = (self.instructions.folder / name for name in self.OWN_READING)
        return [self.instructions.locations.home / ".agents" / "skills", *own]

    def deny(self, reason: str) -> Payload:
        return decision("deny", reason)

    def ask(self, payload: Payload, question: str) -> Payload | None:
        """A reply that has the agent ask the person, where it can."""
        return decision("ask", question) if self.spec.can_ask else None

    def allow(self, reason: str) -> Payload | None:
        """A reply that spares the person a question, where the agent has one."""
        return None


def permission(answer: str, reason: str) -> Payload:
    return {"permissionDecision": answer, "permissionDecisionReason": reason}


def decision(answer: str, reason: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **permission(answer, reason)}}


def plugin_reply(hooks: Hooks, output: Payload) -> Payload:
    """Add to a reply the files that a plugin reads before it asks about a shell call."""
    storage = hooks.instructions.storage
    copy = storage.last_good.copy_of(storage.guards_file)
    files = {"guardsFile": str(copy), "scopedFile": str(storage.locations.data / SCOPED_FILE)}
    return {"hookSpecificOutput": {**output, **files}}


def text_of(payload: Payload, *keys: str) -> str:
    """The first of these keys that holds text."""
    return next((value for key in keys if isinstance(value := payload.get(key), str) and value), "")


def as_logged(text: str) -> bytes:
    return json.dumps(text.strip(), ensure_ascii=False)[1:-1].encode("utf-8", "replace")


def _search_call(folder: str, *patterns: str) -> ToolCall:
    # A pattern can lead out of the folder that is searched, as `../*` and `{/etc,src}/*` do.
    expanded = expand_braces(*filter(None, patterns))
    if expanded is None:  # too many to look at counts as everywhere
        return ToolCall("read", (folder or ".", os.sep))
    paths = (os.path.join(folder, one.replace("**", ".")) for one in expanded)  # noqa: PTH118 - keeps ~
    return ToolCall("read", (folder or ".", *paths))


def without_file_scheme(path: str) -> str:
    """Strip `file://` and any query, and turn backslashes into slashes. Escapes stay."""
    url = re.match(r"(?i)file:(?://[^/]*)?(?:/(?=[a-z]:))?([^?#]*)", path.replace("\\", "/"))
    return re.sub("[\t\r\n]", "", url[1]) if url else path
