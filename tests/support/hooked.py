"""An agent's tool calls as its hooks see them, by the quick way where that applies."""

import json
import uuid
from typing import NamedTuple

from soul.model.agents.registry import SPECS
from soul.model.base.tool_requests import texts_in
from soul.model.guards.clearance import is_awaited, is_cleared
from tests.model.briefing.helpers import hook_reply

# The tools that read and write a file, the key of its path, and that of its text.
FILE_TOOLS = {
    "claude": ("Read", "Write", "file_path", "content"),
    "opencode": ("read", "write", "filePath", "content"),
    "gemini": ("read_file", "write_file", "file_path", "content"),
    "openclaw": ("read", "write", "path", "content"),
    "copilot": ("view", "create", "path", "file_text"),
    "cursor": ("Read", "Write", "file_path", "contents"),
}
FAILURES = {
    "claude": {"hook_event_name": "PostToolUseFailure", "error": "Exit code 2"},
    "opencode": {"failed": True},
    "gemini": {"tool_response": {"llmContent": "Output: no\nExit Code: 2\nProcess Group PGID: 7"}},
    "openclaw": {"failed": True},
    "copilot": {"toolResult": {"textResultForLlm": "<shellId: 1 completed with exit code 2>"}},
    "cursor": {"tool_output": '{"exitCode":2}'},
}


class Outcome(NamedTuple):
    decision: str | None
    said: str  # all that the model is told
    was_quick: bool


class HookedSession:
    def __init__(self, soul, agent, cwd, **more):
        self.soul, self.agent, self.cwd = soul, agent, cwd
        key = "sessionId" if agent == "copilot" else "session_id"
        self.fields = {key: str(uuid.uuid4()), "is_owner": True, **more}

    def run(self, command, does=None, *, fails=False):
        """`does` stands in for the command, which is never run."""
        return self.call(SPECS[self.agent].shell_tools[0], {"command": command}, does, fails=fails)

    def read(self, path):
        if self.agent == "codex":
            return self.run(f"cat '{path}'")
        tool, _, key, _ = FILE_TOOLS[self.agent]
        return self.call(tool, {key: str(path)})

    def write(self, path, text):
        if self.agent == "codex":
            rows = "".join(f"+{row}\n" for row in text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {path}\n{rows}*** End Patch"
            return self.call("apply_patch", {"command": patch})
        _, tool, key, text_key = FILE_TOOLS[self.agent]
        return self.call(tool, {key: str(path), text_key: text})

    def call(self, tool, arguments, does=None, *, fails=False):
        names = ("toolName", "toolArgs") if self.agent == "copilot" else ("tool_name", "tool_input")
        call = dict(zip(names, (tool, arguments), strict=True))
        was_quick = is_cleared(self.agent, self._request(**call))
        texts = {} if was_quick else self.hook("tool", **call)
        decision = (
            texts.get("permissionDecision") or texts.get("decision") or texts.get("permission")
        )
        said = [*texts.values()]
        if decision != "deny":
            if does:
                does()
            call |= FAILURES[self.agent] if fails else {}
            if is_awaited(self.agent, self._request(**call)):
                said += self.hook("after", **call).values()
        return Outcome(decision, "\n".join(said), was_quick)

    def hook(self, event, **fields):
        reply = hook_reply(self.soul, self.agent, event, self._request(**fields))
        return dict(texts_in(json.loads(reply or "{}")))

    def _request(self, **fields):
        place = {"workspace_roots": [self.cwd]} if self.agent == "cursor" else {"cwd": self.cwd}
        return json.dumps({**place, **self.fields, **fields}, default=str).encode()
