"""Gemini CLI's side of the hooks."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from soul.model.agents.formats.jsonc import dig, listed
from soul.model.agents.gemini import OWN_FILE
from soul.model.agents.hooks import Hooks, Payload, text_of

MESSAGE = re.compile(rb'\{"id":"([^"]*)"')


class GeminiHooks(Hooks):
    """Text given at session start is lost on resuming, so the hook runs before each prompt."""

    def continued_session(self, payload: Payload) -> str | None:
        is_continued = b'"type":"gemini"' in self.transcript(payload)
        return text_of(payload, "session_id") or None if is_continued else None

    def already_given(self, payload: Payload, texts: Iterable[str]) -> set[str]:
        """By tag alone: recent turns change with every prompt, and would pile up."""
        context = _live_hook_messages(self.transcript(payload))
        return {text for text in texts if _logged_tag(text) in context}

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        """Plans, notes and long tool results share the project's folder with the logs."""
        folder, log = self.instructions.folder, Path(text_of(payload, "transcript_path"))
        return [folder / OWN_FILE, *(at for at in log.parents if at.parent == folder / "tmp")]

    def own_reading(self, payload: Payload) -> list[Path]:
        folder = self.instructions.folder
        return [*super().own_reading(payload), folder / "skills", folder / "extensions"]

    def deny(self, reason: str) -> Payload:
        return {"decision": "deny", "reason": reason}


def _live_hook_messages(log: bytes) -> bytes:
    """The log is a journal, in which later lines take earlier messages back."""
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
    """Gemini CLI escapes the angle brackets in what a hook gives it."""
    tag = section.partition("\n")[0]
    return f"&lt;{tag.strip('<>')}&gt;\\n".encode()


HOOKS = GeminiHooks
