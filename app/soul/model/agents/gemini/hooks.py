"""Gemini CLI's side of the hooks."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from soul.model.agents.formats.jsonc import dig, listed
from soul.model.agents.gemini import OWN_FILE
from soul.model.agents.hooks import Hooks, Payload, ToolCall, text_of, without_file_scheme
from soul.model.base.paths import MOST_FOLDERS, exists, is_folder

MESSAGE = re.compile(rb'\{"id":"([^"]*)"')
MOST_DECODINGS = 8
FAILURE = (
    r"\n(?:Exit Code: -?[1-9]\d*|Signal: \w+)\n(?:.*\n){0,2}Process Group PGID: \d+\s*(?:<.*)?$"
)
CONTEXT_MARKS = (b'"removeIds":["', b'{"$rewindTo"', b'{"functionResponse":{"id":"invoke_agent')


class GeminiHooks(Hooks):
    """Gemini CLI's hooks. They run before each prompt, since resuming loses a start's text."""

    OWN_READING = ("skills", "extensions")

    def continued_session(self, payload: Payload) -> str | None:
        is_continued = b'"type":"gemini"' in self.transcript(payload)
        return text_of(payload, "session_id") or None if is_continued else None

    def already_given(self, payload: Payload, texts: Iterable[str]) -> set[str]:
        # By tag alone: recent turns change with every prompt, and would pile up.
        context = _live_hook_messages(self.transcript(payload))
        return {text for text in texts if _logged_tag(text) in context}

    def readings(self, path: str) -> list[str]:
        # It drops NULs and an @ in front, takes file URLs, and decodes %xx at several steps.
        plain = path.replace("\0", "").strip()
        bare = re.sub(r"^@[/\\]*", "", plain)
        found = latest = [plain, bare, without_file_scheme(bare)]
        for _ in range(MOST_DECODINGS):
            latest = [unquote(one) for one in latest if "%" in one]
            found = found + latest
        return found

    def guesses(self, call: ToolCall, cwd: Path, folders: Iterable[Path]) -> list[str]:
        names = [name for path in call.paths for name in self.readings(path)]
        if call.access != "edit" or any(exists(cwd / name) for name in names):
            return []
        endings = tuple(name.replace("\\", "/") for name in names)
        wanted = {Path(ending).name for ending in endings}
        walks = (islice(os.walk(folder), MOST_FOLDERS) for folder in folders if is_folder(folder))
        found = (Path(at, n) for walk in walks for at, _, files in walk for n in wanted & {*files})
        return [str(path) for path in found if path.as_posix().endswith(endings)]

    def has_failed(self, payload: Payload) -> bool:
        result = dig(payload, "tool_response", "llmContent")
        return bool(dig(payload, "tool_response", "error") or re.search(FAILURE, str(result)))

    def context_of(self, payload: Payload) -> object:
        # A subagent's call looks like its parent's, so each one's start and end begin a context.
        log, path = self.transcript(payload), Path(text_of(payload, "transcript_path"))
        subagents = path.parent / Path(text_of(payload, "session_id")).name
        begun = len([*subagents.glob("*.jsonl")]) if log else 0
        return begun, *map(log.count, CONTEXT_MARKS)

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        # Plans, notes and long tool results share the project's folder with the logs.
        folder, log = self.instructions.folder, Path(text_of(payload, "transcript_path"))
        return [folder / OWN_FILE, *(at for at in log.parents if at.parent == folder / "tmp")]

    def deny(self, reason: str) -> Payload:
        return {"decision": "deny", "reason": reason}


def _live_hook_messages(log: bytes) -> bytes:
    # The log is a journal, in which later lines take earlier messages back.
    live: dict[str, tuple[int, bytes]] = {}
    first_seen: dict[str, int] = {}
    for number, line in enumerate(log.split(b"\n")):
        if message := MESSAGE.match(line):
            key = message[1].decode("utf-8", "replace")
            first_seen.setdefault(key, number)
            if b"<hook_context>" in line:
                live[key] = (first_seen[key], line)
        elif line.startswith((b'{"$patch"', b'{"$rewindTo"')):
            with suppress(ValueError, RecursionError):
                change = json.loads(line)
                end = first_seen.get(text_of(change, "$rewindTo"), number)
                removed = listed(dig(change, "$patch", "removeIds"))
                live = {key: at for key, at in live.items() if at[0] < end and key not in removed}
    return b"".join(line for _, line in live.values())


def _logged_tag(section: str) -> bytes:
    # Gemini CLI escapes the angle brackets in what a hook gives it.
    tag = section.partition("\n")[0]
    return f"&lt;{tag.strip('<>')}&gt;\\n".encode()
