"""Write session logs as Claude Code and Codex do. Each call appends at once.

ClaudeLog(home, project).turn("Always use pnpm.", writes=["package.json"], seconds=45)
"""

import json
import re
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path


class SessionLog:
    def __init__(self, path, cwd, session, start):
        self.path = path
        self.cwd = Path(cwd)
        self.session = session
        self.now = time.time() - 600 if start is None else start
        path.parent.mkdir(parents=True, exist_ok=True)

    def append(self, record):
        with self.path.open("ab") as file:
            file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
        return self

    def turn(self, prompt, reply="Done.", *, writes=(), runs=(), seconds=2, error=None):
        """A whole turn, which ends with `reply` or else with an API `error`."""
        self.prompt(prompt)
        for path in writes:
            self.write(self.cwd / path)
        for command in runs:
            self.run(command)
        self.now += seconds
        return self.fail(error) if error else self.reply(reply)

    def stamp(self):
        self.now += 0.01
        moment = datetime.fromtimestamp(self.now, UTC).isoformat(timespec="milliseconds")
        return moment.replace("+00:00", "Z")


class ClaudeLog(SessionLog):
    def __init__(self, home, cwd, session=None, *, start=None, headless=False):
        session = session or str(uuid.uuid4())
        folder = Path(home, ".claude", "projects", re.sub("[^A-Za-z0-9]", "-", str(cwd))[-100:])
        super().__init__(folder / f"{session}.jsonl", cwd, session, start)
        self.entrypoint = "sdk-cli" if headless else "cli"

    def record(self, kind, **fields):
        common = {"parentUuid": None, "uuid": str(uuid.uuid4()), "sessionId": self.session}
        place = {"cwd": str(self.cwd), "timestamp": self.stamp(), "entrypoint": self.entrypoint}
        return self.append({"type": kind, **common, **place, **fields})

    def prompt(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def reply(self, text, stop_reason="end_turn", **fields):
        message = {"content": [{"type": "text", "text": text}], "stop_reason": stop_reason}
        return self.record("assistant", message={"role": "assistant", **message}, **fields)

    def fail(self, error):
        return self.reply(error, "stop_sequence", isApiErrorMessage=True)

    def tool(self, name, arguments, output="ok", *, failed=False, **fields):
        call = {"type": "tool_use", "id": uuid.uuid4().hex, "name": name, "input": arguments}
        self.record("assistant", message={"content": [call], "stop_reason": "tool_use"})
        result = {"tool_use_id": call["id"], "content": output, "is_error": failed}
        return self.prompt([{"type": "tool_result", **result}], **fields)

    def write(self, path):
        return self.tool("Write", {"file_path": str(path), "content": ""})

    def run(self, command, output="ok", *, failed=False):
        return self.tool("Bash", {"command": command}, output, failed=failed)

    def todos(self, statuses):
        items = [{"content": text, "status": status} for text, status in statuses.items()]
        return self.tool("TodoWrite", {"todos": items})


class CodexLog(SessionLog):
    """The paginated generation. `header` adds to or overrides the session's metadata."""

    def __init__(self, home, cwd, session=None, *, start=None, headless=False, **header):
        session = session or str(uuid.uuid4())
        folder = Path(home, ".codex", "sessions", "2026", "03", "04")
        super().__init__(
            folder / f"rollout-2026-03-04T09-00-00-{session}.jsonl", cwd, session, start
        )
        self.turn_id = None
        source = "exec" if headless else "cli"
        self.record("session_meta", **{"id": session, "cwd": str(cwd), "source": source, **header})

    def record(self, kind, /, **payload):
        return self.append({"timestamp": self.stamp(), "type": kind, "payload": payload})

    def event(self, kind, /, **payload):
        return self.record("event_msg", type=kind, turn_id=self.turn_id, **payload)

    def item(self, kind, /, **fields):
        return self.event("item_completed", item={"type": kind, "id": uuid.uuid4().hex, **fields})

    def message(self, role, text):
        return self.record("response_item", type="message", role=role, content=[{"text": text}])

    def prompt(self, text, turn_id=None):
        self.turn_id = turn_id or str(uuid.uuid4())
        self.event("task_started").message("user", text)
        return self.item("UserMessage", content=[{"type": "text", "text": text}])

    def reply(self, text):
        self.item("AgentMessage", content=[{"type": "Text", "text": text}])
        return self.message("assistant", text).event("task_complete", last_agent_message=text)

    def fail(self, error):
        return self.event("task_complete", error={"message": error})

    def write(self, path):
        return self.item("FileChange", changes={str(path): {"type": "add"}}, status="completed")

    def run(self, command, output="ok", *, failed=False):
        result = {"aggregated_output": output, "exit_code": int(failed)}
        return self.item("CommandExecution", command=["/bin/bash", "-lc", command], **result)
