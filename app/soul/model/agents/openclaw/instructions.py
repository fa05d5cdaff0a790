"""The files that OpenClaw loads: those of its workspace, whichever folder it works in."""

import math
from pathlib import Path
from typing import Any

from soul.model.agents.formats.json_edit import JsonText
from soul.model.agents.formats.jsonc import JSON5, dig
from soul.model.agents.instructions import Instructions, NoteStore, Remedy, SeenFile
from soul.model.agents.openclaw import NOTE_FILES, USER_FILE
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.messages import Message

FILE_LIMIT, DEFAULT_FILE_CHARACTERS = "bootstrapMaxChars", 20_000
TOTAL_LIMIT, DEFAULT_TOTAL_CHARACTERS = "bootstrapTotalMaxChars", 60_000
INJECTION = "contextInjection"
USER_FILE_CHARACTERS = 4_000
DAILY_NOTES = "memory"
# How much of the limit goes to the start of a file that is too long.
HEAD_SHARES = {SHARED_FILE: 0.45}
USUAL_HEAD_SHARE = 0.75


class OpenClawInstructions(Instructions):
    @property
    def settings_file(self) -> Path:
        return self.locations.folder("OPENCLAW_CONFIG_PATH", str(self.folder / "openclaw.json"))

    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        # Each file has a limit, and all of them share another.
        each = self._limit(FILE_LIMIT, DEFAULT_FILE_CHARACTERS)
        left = total = self._limit(TOTAL_LIMIT, DEFAULT_TOTAL_CHARACTERS)
        files = []
        for file in self.load_all(self.workspace() / name for name in self.spec.global_files):
            limit = min(each, USER_FILE_CHARACTERS) if file.path.name == USER_FILE else each
            reason = Message(
                "OpenClaw drops the middle of a file longer than {limit} characters.",
                limit=f"{limit:,}",
            )
            if left < limit:
                limit = left
                reason = Message(
                    "OpenClaw reads only {limit} characters of all its files.", limit=f"{total:,}"
                )
            files.append(_within(file, limit, reason))
            left -= min(limit, len(file.text.rstrip()))
        if self._default(INJECTION) == "never":
            return self.switched_off(files, INJECTION)
        if self._agents_differ():
            reason = Message("Some of OpenClaw's agents have a workspace or limits of their own.")
            return [file._replace(status="on_demand", reason=reason) for file in files]
        return files

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        own = self.global_files()
        if file.status != "cut" or file.path.name == USER_FILE or file not in own:
            return None
        key, needed = FILE_LIMIT, len(file.text)
        if needed <= self._limit(FILE_LIMIT, DEFAULT_FILE_CHARACTERS):
            key, needed = TOTAL_LIMIT, sum(len(one.text) for one in own)
        limit, keys = (needed // 10_000 + 1) * 10_000, ("agents", "defaults", key)
        return Remedy(
            Message("Raise OpenClaw's limit to {limit} characters", limit=f"{limit:,}"),
            {self.settings_file: lambda text: JsonText(text, JSON5).set(keys, limit).text},
        )

    def personal_files(self) -> list[SeenFile]:
        return []  # its files describe the assistant, or are its notes

    def note_store(self, project: Path | None) -> NoteStore | None:
        if project:
            return None
        return NoteStore(
            *(self.spec.id, self.workspace(), None),
            lists=NOTE_FILES,
            topics=DAILY_NOTES,
            looked_up=(DAILY_NOTES,),
            types=((USER_FILE, "user"),),
            marks=r"<!-- observed:( \d.*status: active)?",
            is_rewritten=True,
        )

    def workspace(self) -> Path:
        return self.locations.expand(str(self._default("workspace") or self.folder / "workspace"))

    def _agents_differ(self) -> bool:
        """Whether some agent may load other files. A hook is not told which agent it serves."""
        entries = dig(self.settings(self.settings_file, JSON5), "agents", "entries")
        agents = list(entries.values()) if isinstance(entries, dict) else []
        keys = (INJECTION, FILE_LIMIT, TOTAL_LIMIT, "workspace")
        return len(agents) > 1 or any(
            dig(agent, key) not in (None, self._default(key)) for agent in agents for key in keys
        )

    def _limit(self, key: str, default: int) -> int:
        limit = self._default(key)
        return int(limit) if isinstance(limit, int | float) and 0 < limit < math.inf else default

    def _default(self, key: str) -> Any:
        return dig(self.settings(self.settings_file, JSON5), "agents", "defaults", key)


def _within(file: SeenFile, limit: int, reason: Message) -> SeenFile:
    if len(file.text.rstrip()) <= limit:
        return file
    head = int(limit * HEAD_SHARES.get(file.path.name, USUAL_HEAD_SHARE))
    return file._replace(status="cut", cut_at=head, reason=reason)
