"""Gemini CLI's side of the hooks."""

from collections.abc import Iterable
from pathlib import Path

from soul.model.agents.gemini.instructions import OWN_NAME
from soul.model.agents.wiring.hooks import (
    Access,
    Hooks,
    Payload,
    ToolCall,
    file_call,
    search_call,
    text_of,
)
from soul.model.agents.wiring.jsonc import listed

FILE_TOOLS: dict[str, Access] = {
    "read_file": "read",
    "list_directory": "read",
    "write_file": "write",
    "replace": "edit",
}
PATTERN_KEYS = {"glob": "pattern", "grep_search": "include_pattern", "read_many_files": "include"}


class GeminiHooks(Hooks):
    """Text given at session start is lost on resuming, so the hook runs before each prompt."""

    COMPACTION_MARK = b'"removeIds":'

    def continued_session(self, payload: Payload) -> str | None:
        is_continued = b'"type":"gemini"' in self.transcript(payload)
        return text_of(payload, "session_id") or None if is_continued else None

    def already_given(self, payload: Payload, texts: Iterable[str]) -> set[str]:
        """By tag alone: recent turns change with every prompt, and would pile up."""
        context = self.live_transcript(payload)
        return {text for text in texts if _logged_tag(text) in context}

    def tool_call(self, tool: str, arguments: Payload) -> ToolCall | None:
        if tool in PATTERN_KEYS:
            named = arguments.get(PATTERN_KEYS[tool]) or ""
            return search_call(text_of(arguments, "dir_path"), *map(str, listed(named) or [named]))
        if tool in FILE_TOOLS:
            return file_call(FILE_TOOLS[tool], arguments, "file_path", "dir_path")
        return None

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        """Plans, notes and long tool results share the project's folder with the logs."""
        folder, log = self.instructions.folder, Path(text_of(payload, "transcript_path"))
        return [folder / OWN_NAME, *(at for at in log.parents if at.parent == folder / "tmp")]

    def own_reading(self, payload: Payload) -> list[Path]:
        folder = self.instructions.folder
        return [*super().own_reading(payload), folder / "skills", folder / "extensions"]

    def deny(self, reason: str) -> Payload:
        return {"decision": "deny", "reason": reason}


def _logged_tag(section: str) -> bytes:
    """Gemini CLI escapes the angle brackets in what a hook gives it."""
    tag = section.partition("\n")[0]
    return f"&lt;{tag.strip('<>')}&gt;\\n".encode()


HOOKS = GeminiHooks
