"""The files that Gemini CLI loads."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from soul.model.agents import instructions
from soul.model.agents.formats.jsonc import COMMENTED, dig, listed
from soul.model.agents.formats.markdown import SHARED_IMPORT, mentions, quoted, replace_mentions
from soul.model.agents.gemini import OWN_FILE
from soul.model.agents.instructions import Instructions, NoteStore, Remedy, SeenFile
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.messages import Message
from soul.model.base.paths import is_inside, repository_folders

SYSTEM_SETTINGS = {
    "darwin": "/Library/Application Support/GeminiCli/settings.json",
    "win32": "C:/ProgramData/gemini-cli/settings.json",
}.get(sys.platform, "/etc/gemini-cli/settings.json")
TRUST_VARIABLE = "GEMINI_CLI_TRUSTED_FOLDERS_PATH"


class GeminiInstructions(Instructions):
    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        names = self._names(folder)
        files = self.with_imports(self.load_all(self.folder / name for name in names), None)
        return list(map(self._as_passed_on, files))

    def project_files(self, folder: Path) -> list[SeenFile]:
        markers = self.setting(folder, "context", "memoryBoundaryMarkers")[1]
        folders = repository_folders(folder)
        if isinstance(markers, list):
            folders = repository_folders(folder, tuple(map(str, markers)))
        paths = (at / name for at in folders for name in self._names(folder))
        named = self.load_all(instructions.within_repository(paths, folder))
        if self.distrusts(folder):
            reason = Message("Gemini CLI reads no instructions in a folder that it does not trust.")
            return [file._replace(status="ignored", reason=reason) for file in named]
        return list(map(self._as_passed_on, self.named_and_imported(named, folder)))

    def nested_files(self, folder: Path) -> list[SeenFile]:
        return self.project_files(folder)

    def notes(self, folder: Path) -> list[SeenFile]:
        if self.distrusts(folder):
            return []
        name = dig(self.settings(self.folder / "projects.json", COMMENTED), "projects", str(folder))
        return self.load_all([self.folder / "tmp" / str(name) / "memory/MEMORY.md"] if name else [])

    def settings_for(self, folder: Path | None) -> dict[Path, dict[str, Any]]:
        """Read the settings, strongest first. A project's own count only where trusted."""
        system = self.locations.folder("GEMINI_CLI_SYSTEM_SETTINGS_PATH", SYSTEM_SETTINGS)
        usual_defaults = str(system.with_name("system-defaults.json"))
        defaults = self.locations.folder("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", usual_defaults)
        own = [folder / ".gemini/settings.json"] if folder and not self.distrusts(folder) else []
        paths = (system, *own, self.folder / "settings.json", defaults)
        return {path: self.settings(path, COMMENTED) for path in paths}

    def setting(self, folder: Path | None, *keys: str) -> tuple[Path | None, Any]:
        """Find the file that decides a setting, and its value there."""
        found = ((path, dig(values, *keys)) for path, values in self.settings_for(folder).items())
        return next(((path, value) for path, value in found if value is not None), (None, None))

    def distrusts(self, folder: Path | None) -> bool:
        """Whether it has been told not to trust the folder. About a new one it asks."""
        environment = self.locations.environment
        forced = environment.get("GEMINI_CLI_TRUST_WORKSPACE")
        if environment.get("GEMINI_RESTRICTED_MODE") == "true" or forced == "false":
            return True
        if forced == "true" or folder is None:
            return False
        usual = str(self.folder / "trustedFolders.json")
        rules = self.settings(self.locations.folder(TRUST_VARIABLE, usual), COMMENTED)
        matching = (
            name
            for name, level in rules.items()
            if "\0" not in name
            and is_inside(folder, Path(name).parent if level == "TRUST_PARENT" else Path(name))
        )
        return (
            rules.get(max(matching, key=len, default="")) == "DO_NOT_TRUST"
            and self.setting(None, "security", "folderTrust", "enabled")[1] is not False
        )

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        if file.altered_text:
            title = Message("Put the words with @ in {file} in backticks", file=file.path.name)
            return Remedy(title, {file.path: partial(self._replace_strays, file.path, quoted)})
        if self.distrusts(file.path.parent):
            return None
        importer = file.imported_by
        if file.status == "ignored" and importer is None and file.path.name == SHARED_FILE:
            return self.import_remedy(file.path.with_name(OWN_FILE), f"./{SHARED_FILE}")
        if file.status != "loaded" or importer is None or file.path.name != SHARED_FILE:
            return None
        line = re.compile(SHARED_IMPORT)
        if not line.search(self.load(importer).text):
            return None
        title = Message("Remove the import from {file}", file=importer.name)
        return Remedy(title, {importer: lambda text: line.sub("", text)})

    def imports(self, file: SeenFile, folder: Path | None) -> Iterator[SeenFile]:
        allowed = repository_folders(folder or self.folder)[0]
        paths = (os.path.normpath(file.path.parent / name) for name in mentions(file.text))
        return (self.unless_outside(found, allowed) for found in self.load_all(map(Path, paths)))

    def advice(self, folder: Path, references: Sequence[Path]) -> Iterator[Message]:
        if outside := [str(path) for path in references if not is_inside(path, folder)]:
            yield Message(
                "Gemini CLI reads a reference directory only once you add it: "
                "/directory add {folders}. The sandbox then keeps it read-only.",
                folders=",".join(outside),
            )

    def note_store(self, project: Path | None) -> NoteStore | None:
        folder = project and self._own_folders.get(str(project))
        return NoteStore(self.spec.id, folder / "memory", project) if folder else None

    @cached_property
    def _own_folders(self) -> dict[str, Path]:
        """Its folder for each project: by its list, or else by the mark inside the folder."""
        listed = dig(self.settings(self.folder / "projects.json", COMMENTED), "projects")
        names = listed if isinstance(listed, dict) else {}
        marks = self.folder.glob("tmp/*/.project_root")
        marked = {self.settings_text(mark).strip(): mark.parent for mark in marks}
        return marked | {root: self.folder / "tmp" / str(name) for root, name in names.items()}

    def _as_passed_on(self, file: SeenFile) -> SeenFile:
        altered = self._replace_strays(file.path, lambda _: "<!-- Import failed -->", file.text)
        if altered == file.text or file.status != "loaded":
            return file
        reason = Message(
            "Gemini CLI takes a word that starts with @ for an import, and drops it unless it is "
            "in backticks."
        )
        return file._replace(altered_text=altered, reason=file.reason or reason)

    def _replace_strays(self, path: Path, replace: Callable[[str], str], text: str) -> str:
        """Replace the mentions that name no file."""
        return replace_mentions(
            text, lambda word: word if self.exists(path.parent / word[1:]) else replace(word)
        )

    def _names(self, folder: Path | None) -> list[str]:
        """List the file names that it looks for. GEMINI.md is read whatever the settings say."""
        named = self.setting(folder, "context", "fileName")[1] or OWN_FILE
        return list(dict.fromkeys([*map(str, listed(named) or [named]), OWN_FILE]))
