"""The files that OpenClaw loads: those of its workspace, whichever folder it works in."""

from pathlib import Path
from typing import Any

from soul.model.agents.formats.json_edit import JsonText
from soul.model.agents.formats.jsonc import JSON5, dig
from soul.model.agents.instructions import Instructions, Remedy, SeenFile
from soul.model.agents.openclaw import FILES_ABOUT_THE_PERSON, USER_FILE
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.messages import Message

DEFAULT_FILE_CHARACTERS = 20_000
USER_FILE_CHARACTERS = 4_000
# How much of the limit goes to the start of a file that is too long.
HEAD_SHARES = {SHARED_FILE: 0.45}
USUAL_HEAD_SHARE = 0.75


class OpenClawInstructions(Instructions):
    @property
    def settings_file(self) -> Path:
        return self.locations.folder("OPENCLAW_CONFIG_PATH", str(self.folder / "openclaw.json"))

    def global_files(self) -> list[SeenFile]:
        limit = self._default("bootstrapMaxChars")
        limit = limit if isinstance(limit, int | float) else DEFAULT_FILE_CHARACTERS
        return [
            _within(file, USER_FILE_CHARACTERS if file.path.name == USER_FILE else int(limit))
            for file in self.load_all(self.workspace() / name for name in self.spec.global_files)
        ]

    def project_files(self, folder: Path) -> list[SeenFile]:
        return []

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:

        if file.status != "cut" or file.path.name == USER_FILE:
            return None
        limit = (len(file.text) // 10_000 + 1) * 10_000
        keys = ("agents", "defaults", "bootstrapMaxChars")
        return Remedy(
            Message("Raise OpenClaw's limit to {limit} characters", limit=f"{limit:,}"),
            {self.settings_file: lambda text: JsonText(text, JSON5).set(keys, limit).text},
        )

    def personal_files(self) -> list[SeenFile]:
        return [file for file in self.global_files() if file.path.name in FILES_ABOUT_THE_PERSON]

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
