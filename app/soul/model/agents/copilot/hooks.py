"""Copilot CLI's side of the hooks."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.copilot import APPROVED_TOOLS, LOG_FILE, OWN_FILE, SESSIONS, SPEC
from soul.model.agents.formats.jsonc import dig, listed
from soul.model.agents.hooks import Hooks, Payload, ToolCall, as_logged, permission, text_of
from soul.model.agents.instructions import Instructions
from soul.model.agents.spec import SHARED_FILE, SearchTool
from soul.model.storage.storage import Storage

LONG_RESULTS = "*-copilot-tool-output-*.txt"


def vscode_hooks(storage: Storage) -> Hooks:
    """The hooks of Copilot's chat in VS Code, whose tools Soul does not know."""
    names = (f".github/{OWN_FILE}", SHARED_FILE, "CLAUDE.md")
    spec = replace(SPEC, id="vscode", name="VS Code", file_tools={}, shell_tools=())
    return Hooks(Instructions(replace(spec, project_files=names), storage))


class CopilotHooks(Hooks):
    """Copilot CLI's hooks, which also run before each prompt to give what a compaction took.

    It holds one text from a session's start, which a resume replaces and a compaction drops.
    """

    OWN_READING = ("skills", "installed-plugins", "instructions", "agents")

    def for_caller(self, payload: Payload) -> Hooks | None:
        # Only VS Code names the event.
        if event := text_of(payload, "hook_event_name"):
            return None if event == "UserPromptSubmit" else vscode_hooks(self.instructions.storage)
        return None if "prompt" in payload and "agentId" in payload else self

    def continued_session(self, payload: Payload) -> str | None:
        is_continued = "prompt" in payload or payload.get("source") == "resume"
        return text_of(payload, "sessionId") or None if is_continued else None

    def already_given(self, payload: Payload, texts: Iterable[str]) -> set[str]:
        # By tag alone: recent turns change with every prompt, and would pile up.
        log = self.transcript(payload) if self.continued_session(payload) else b""
        compactions = _own_events(log, "session.compaction_complete", '"success":true')
        since = log[compactions[-1].end() :] if compactions else b""
        # A new process has run the hook at its start, though the log may not say so yet.
        has_restarted = _own_events(since, "session.(?:shutdown|resume)")
        if "prompt" in payload and (has_restarted or not compactions):
            return set(texts)
        given = b"".join(line[0] for line in _own_events(since, "hook.end", "userPromptSubmitted"))
        return {text for text in texts if as_logged(text.partition("\n")[0]) in given}

    def transcript(self, payload: Payload) -> bytes:
        return super().transcript({"transcript_path": str(self._session(payload) / LOG_FILE)})

    def inject(self, payload: Payload, text: str) -> Payload | None:
        return {"additionalContext": text} if text else None

    def approval(self, payload: Payload) -> Payload | None:
        is_approved = text_of(payload, "toolName") in APPROVED_TOOLS
        return self.allow("It only reads or proposes.") if is_approved else None

    def tool_use(self, payload: Payload) -> tuple[str, Payload]:
        # A patch comes as plain text, and by its manual other arguments may come as JSON text.
        given = payload.get("toolArgs")
        if isinstance(given, str) and given.startswith("{"):
            given = json.loads(given)
        return text_of(payload, "toolName"), given if isinstance(given, dict) else {"input": given}

    def tool_call(self, tool: str, arguments: Payload) -> ToolCall | None:
        # A search can name several folders.
        search, one_call = self.spec.file_tools.get(tool), super().tool_call
        if not (isinstance(search, SearchTool) and listed(arguments.get(search.folder_key))):
            return one_call(tool, arguments)
        folders = arguments[search.folder_key]
        calls = (one_call(tool, {**arguments, search.folder_key: at}) for at in folders)
        return ToolCall("read", tuple(path for call in calls if call for path in call.paths))

    def has_failed(self, payload: Payload) -> bool:
        result = str(dig(payload, "toolResult", "textResultForLlm"))
        is_failure = dig(payload, "toolResult", "resultType") not in (None, "success")
        return is_failure or bool(re.search(r"with exit code -?[1-9]\d*>\s*$", result))

    def context_of(self, payload: Payload) -> object:
        # A subagent has a session's id of its own.
        return self.transcript(payload).count(b'"type":"session.compaction_complete"')

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        # Plans and working files share a session's folder with its log.
        return [self._session(payload), *self.instructions.global_paths]

    def own_reading(self, payload: Payload) -> list[Path]:
        temporary = text_of(self.instructions.locations.environment, "TMPDIR", "TEMP") or "/tmp"
        return [*super().own_reading(payload), *Path(temporary).glob(LONG_RESULTS)]

    def deny(self, reason: str) -> Payload:
        return permission("deny", reason)

    def ask(self, payload: Payload, question: str) -> Payload | None:
        return permission("ask", question)

    def allow(self, reason: str) -> Payload | None:
        return permission("allow", reason)

    def _session(self, payload: Payload) -> Path:
        name = Path(text_of(payload, "parentAgentId", "sessionId")).name
        return self.instructions.folder / SESSIONS / name


def _own_events(log: bytes, kind: str, mark: str = "") -> list[re.Match[bytes]]:
    """The lines of that kind which hold `mark`, less those of subagents."""
    lines = re.finditer(f'"type":"{kind}".*?{mark}.*'.encode(), log)
    return [line for line in lines if b'"agentId":"' not in line[0]]
