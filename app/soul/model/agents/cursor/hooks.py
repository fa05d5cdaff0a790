"""Cursor's side of the hooks."""

import os
import re
from pathlib import Path

from soul.model.agents.formats.jsonc import listed
from soul.model.agents.hooks import Hooks, Payload, text_of
from soul.model.base.tool_requests import FOLDER_KEYS

# With Claude Code's skills, which it offers too.
READING_IN_HOME = (".cursor/skills", ".cursor/skills-cursor", ".cursor/plugins", ".claude/skills")


class CursorHooks(Hooks):
    def working_folder(self, payload: Payload) -> str | None:
        # It runs hooks outside the project.
        return next(iter(_roots(payload)), None)

    def working_folders(self, payload: Payload) -> list[str]:
        # A window may have no folder open or several. All count, unless the call is in one.
        roots, cwd = _roots(payload), _native(text_of(payload, "cwd"))
        start, (_, arguments) = str(Path(*roots[:1], cwd)), self.tool_use(payload)
        named = text_of(arguments, "file_path", "path", *FOLDER_KEYS) or (cwd if arguments else "")
        place = Path(os.path.normpath(Path(start, named)))
        return [start, *([root for root in roots if named and place.is_relative_to(root)] or roots)]

    def inject(self, payload: Payload, text: str) -> Payload | None:
        # A subagent's hook, which it may find in Claude Code's settings, takes no text.
        is_taken = text_of(payload, "hook_event_name") != "subagentStart"
        return {"additional_context": text} if text and is_taken else None

    def has_failed(self, payload: Payload) -> bool:
        return bool(re.search(r'"exitCode": ?-?[1-9]', text_of(payload, "tool_output")))

    def own_paths(self, payload: Payload, root: Path) -> list[Path]:
        # Terminal output and long tool results share the workspace's folder with the logs.
        folder, log = self.instructions.folder, Path(text_of(payload, "transcript_path"))
        return [folder / "plans", *(at for at in log.parents if at.parent == folder / "projects")]

    def own_reading(self, payload: Payload) -> list[Path]:
        home = self.instructions.locations.home
        return [*super().own_reading(payload), *(home / name for name in READING_IN_HOME)]

    def deny(self, reason: str) -> Payload:
        return {"permission": "deny", "user_message": reason, "agent_message": reason}


def _roots(payload: Payload) -> list[str]:
    roots = listed(payload.get("workspace_roots"))
    return [_native(root) for root in roots if root and isinstance(root, str)]


def _native(folder: str) -> str:
    # It writes a Windows folder as /c:/code.
    return re.sub("^/(?=[A-Za-z]:)", "", folder)
