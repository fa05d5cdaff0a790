"""Copilot's chat in VS Code, which runs the hooks of Copilot CLI and can run Claude Code's."""

from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.copilot import OWN_FILE, SPEC
from soul.model.agents.hooks import Hooks
from soul.model.agents.instructions import Instructions, SeenFile
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.paths import repository_folders
from soul.model.storage.service import Storage


class VsCodeInstructions(Instructions):
    """By its documentation."""

    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        return []

    def project_files(self, folder: Path) -> list[SeenFile]:
        names = (f".github/{OWN_FILE}", SHARED_FILE, "CLAUDE.md")
        return self.load_all(at / name for at in repository_folders(folder) for name in names)


def vscode_hooks(storage: Storage) -> Hooks:
    """Its requests and replies have the usual shape. Soul knows none of its tools."""
    spec = replace(SPEC, id="vscode", name="VS Code", file_tools={}, shell_tools=())
    return Hooks(VsCodeInstructions(spec, storage))
