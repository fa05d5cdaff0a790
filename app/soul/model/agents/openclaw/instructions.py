"""The files that OpenClaw loads: those of its workspace, whichever folder it works in."""

from pathlib import Path
from typing import Any

from soul.model.agents.formats.jsonc import JSON5, dig
from soul.model.agents.instructions import Instructions, Remedy, SeenFile
from soul.model.base.messages import Message

NAMES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")
DEFAULT_FILE_CHARACTERS = 20_000
USER_FILE_CHARACTERS = 4_000
# How much of the limit goes to the start of a file that is too long.
HEAD_SHARES = {"AGENTS.md": 0.45}
USUAL_HEAD_SHARE = 0.75


class OpenClawInstructions(Instructions):
    CHECKED_VERSION = "2026.9.6"

    @property
    def folder(self) -> Path:
        return self.locations.folder("OPENCLAW_STATE_DIR", ".openclaw")

    @property
    def settings_file(self) -> Path:
        return self.locations.folder("OPENCLAW_CONFIG_PATH", str(self.folder / "openclaw.json"))

    def global_files(self) -> list[SeenFile]:
        limit = self._default("bootstrapMaxChars")
        limit = limit if isinstance(limit, int | float) else DEFAULT_FILE_CHARACTERS
        return [
            _within(file, USER_FILE_CHARACTERS if file.path.name == "USER.md" else int(limit))
            for file in self.load_all(self.workspace() / name for name in NAMES)
        ]

    def project_files(self, folder: Path) -> list[SeenFile]:
        return []

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        from soul.model.agents.formats.json_edit import JsonText

        if file.status != "cut" or file.path.name == "USER.md":
            return None
        limit = (len(file.text) // 10_000 + 1) * 10_000
        keys = ("agents", "defaults", "bootstrapMaxChars")
        return Remedy(
            Message("Raise OpenClaw's limit to {limit} characters", limit=f"{limit:,}"),
            {self.settings_file: lambda text: JsonText(text, JSON5).set(keys, limit).text},
        )

    def personal_files(self) -> list[SeenFile]:
        """The others describe the assistant, not the person."""
        return [file for file in self.global_files() if file.path.name in ("USER.md", "MEMORY.md")]

    def workspace(self) -> Path:
        return self.locations.expand(str(self._default("workspace") or self.folder / "workspace"))

    def _default(self, key: str) -> Any:
        return dig(self.settings(self.settings_file, JSON5), "agents", "defaults", key)


def _within(file: SeenFile, limit: int) -> SeenFile:
    if len(file.text.rstrip()) <= limit:
        return file
    reason = Message(
        "OpenClaw drops the middle of a file longer than {limit} characters.", limit=f"{limit:,}"
    )
    head = int(limit * HEAD_SHARES.get(file.path.name, USUAL_HEAD_SHARE))
    return file._replace(status="cut", cut_at=head, reason=reason)


INSTRUCTIONS = OpenClawInstructions
