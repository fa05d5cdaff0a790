"""The files that OpenCode loads."""

from pathlib import Path

from soul.model.agents.claude import NESTED_FILE, OWN_FILE
from soul.model.agents.formats.jsonc import JSONC, listed
from soul.model.agents.instructions import Instructions, SeenFile, is_true, within_repository
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.paths import repository_folders

SETTINGS_NAMES = ("opencode.jsonc", "opencode.json")
NO_CLAUDE_VARIABLES = ("OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")


class OpenCodeInstructions(Instructions):
    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        own = self.locations.folder("OPENCODE_CONFIG_DIR", str(self.folder)) / SHARED_FILE
        claudes = self.locations.home / NESTED_FILE
        if switch := self.switch(*NO_CLAUDE_VARIABLES):
            files = self.load_all([own]) + self.switched_off(self.load_all([claudes]), switch)
        else:
            files = self.first_of([own, claudes])
        named = (name for name in self._named_in(self.folder) if name.startswith(("~", "/")))
        return files + self.load_all(map(self.locations.expand, named))

    def project_files(self, folder: Path) -> list[SeenFile]:
        # The first name found anywhere on the way up hides the other names everywhere.
        folders = repository_folders(folder)
        if not (folders[0] / ".git").exists():
            folders = [*reversed(folder.parents), folder]
        names = (*self.spec.project_files, *self.spec.fallback_files)
        found = self.load_all(at / name for name in names for at in folders)
        if switch := self.switch("OPENCODE_DISABLE_PROJECT_CONFIG"):
            return self.switched_off(found, switch)
        files: dict[Path, SeenFile] = {}
        if switch := self.switch(*NO_CLAUDE_VARIABLES):
            claudes = (file for file in found if file.path.name == OWN_FILE)
            files = {file.path: file for file in self.switched_off(claudes, switch)}
            found = [file for file in found if file.path not in files]
        files |= {
            file.path: file
            if file.path.name == found[0].path.name
            else self.shadowed(file, found[0].path)
            for file in found
        }
        settings_folders = (self.folder, *folders, *(at / ".opencode" for at in folders))
        patterns = [name for at in settings_folders for name in self._named_in(at)]
        named = (
            path
            for at in folders
            for pattern in patterns
            for path in within_repository(_matches(at, pattern), at)
        )
        return list((files | {file.path: file for file in self.load_all(named)}).values())

    def nested_files(self, folder: Path) -> list[SeenFile]:
        names = [SHARED_FILE] if self.switch(*NO_CLAUDE_VARIABLES) else self.spec.project_files
        return self.first_of(folder / name for name in names)

    def switch(self, *variables: str) -> str | None:
        """Name the first of these environment variables that is on."""
        return next(
            (name for name in variables if is_true(self.locations.environment.get(name))), None
        )

    def _named_in(self, folder: Path) -> list[str]:
        settings = (self.settings(folder / name, JSONC) for name in SETTINGS_NAMES)
        return [str(name) for found in settings for name in listed(found.get("instructions"))]


def _matches(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(folder.glob(pattern))
    except (ValueError, NotImplementedError, IndexError):  # not a relative pattern
        return []
