"""The files that Claude Code loads."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from soul.model.agents import instructions
from soul.model.agents.claude import LOCAL_FILE, OWN_FILES, SHARED_FILES
from soul.model.agents.formats.globs import matches_glob
from soul.model.agents.formats.jsonc import STRICT, dig, listed
from soul.model.agents.formats.markdown import front_matter_words, import_names, without_comments
from soul.model.agents.instructions import Instructions, NoteStore, Remedy, SeenFile
from soul.model.agents.spec import Cap
from soul.model.base.git_files import main_checkout
from soul.model.base.messages import Message
from soul.model.base.paths import is_inside, markdown_under, relative_name, repository_folders

# Where an administrator's settings are. The variable names another folder.
MANAGED_VARIABLE = "SOUL_CLAUDE_MANAGED_DIR"
MANAGED_FOLDER = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}.get(sys.platform, "/etc/claude-code")
PLUGIN_NAMES = ("cc-plugin-agents-md@builtin", "agents-md@builtin")  # it reads AGENTS.md
FILES_OPTION = "instructionFiles"
FORMER_CHOICES = {"both": "claude-md-and-agents-md", "claude": "claude-md", "none": "managed-only"}
BARE_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
NO_FILES_VARIABLE = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
NO_NOTES_VARIABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
HOSTED_NOTES_VARIABLES = ("CLAUDE_CODE_REMOTE_MEMORY_DIR", "CLAUDE_COWORK_MEMORY_PATH_OVERRIDE")
MOVED_NOTES = "autoMemoryDirectory"
NOTE_LINES, NOTES_CAP = 200, Cap(25_000, "characters")
# It imports only the kinds of file that it knows to be text. These are the usual ones.
TEXT_ENDINGS = (
    r"(?i)|\.(md|mdx?|txt|text|rst|json|ya?ml|toml|xml|csv|html?|css|ini|cfg|conf|env|sql|sh"
    r"|[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|php|cs|[ch](pp)?)"
)


class ClaudeInstructions(Instructions):
    IMPORT_HOPS = 4

    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        files = [*self.load_all(self.global_paths), *self._rules(self.folder, None)]
        if not files:
            return []
        if switch := self._files_switch(folder):
            return self.switched_off(files, switch)
        return self._with_imports_unless_excluded(files, folder, None)

    def project_files(self, folder: Path) -> list[SeenFile]:
        folders = [*reversed(folder.parents), folder]
        settings_folders = (at / ".claude" for at in folders if at / ".claude" != self.folder)
        rules = [rule for at in settings_folders for rule in self._rules(at, folder)]
        own, shared = self._named(folders, OWN_FILES), self._named(folders, SHARED_FILES)
        if switch := self._files_switch(folder):
            return self.switched_off([*own, *shared, *rules], switch)
        own, shared, rules = (
            [
                _unless_of_main_checkout(file, folder)
                for file in self._unless_excluded(files, folder)
            ]
            for files in (own, shared, rules)
        )
        rivals = [file for file in own if file.status == "loaded"]
        choice = self._files_choice()
        if choice == "claude-md":
            shared = self.switched_off(shared, FILES_OPTION)
        elif self._is_plugin_off(folder):
            shared = self.switched_off(shared, "enabledPlugins")
        elif rivals and choice != "claude-md-and-agents-md":
            shared = [
                self.shadowed(file, _nearest(rivals, file.path))
                if file.status == "loaded"
                else file
                for file in shared
            ]
        return self._with_imports_unless_excluded([*own, *shared, *rules], folder, folder)

    def nested_files(self, folder: Path) -> list[SeenFile]:
        return self.project_files(folder)

    def notes(self, folder: Path) -> list[SeenFile]:
        notes_folder = self._notes_folder(folder) if self._loads_notes(folder) else None
        return list(
            map(_start_of, self.load_all([notes_folder / "MEMORY.md"] if notes_folder else []))
        )

    def gives_files_to(self, subagent: str) -> bool:
        """Explore and Plan get none, and a custom subagent can do without them too."""
        return subagent == "general-purpose"

    def settings_for(self, folder: Path | None) -> dict[Path, dict[str, Any]]:
        """Read the settings, strongest first. The team's count only where a session starts."""
        if folder in self._layers:
            return self._layers[folder]
        paths = self.managed_files()
        if folder:
            root = repository_folders(folder)[0]
            paths += (at / ".claude/settings.local.json" for at in (folder, root))
            paths.append(folder / ".claude/settings.json")
        paths.append(self.folder / "settings.json")
        return self._layers.setdefault(folder, {at: self.settings(at, STRICT) for at in paths})

    def managed_files(self) -> list[Path]:
        """An administrator's settings, the strongest first."""
        folder = self.locations.folder(MANAGED_VARIABLE, MANAGED_FOLDER)
        drop_ins = markdown_under(folder / "managed-settings.d", ".json")
        return [*reversed(drop_ins), folder / "managed-settings.json"]

    def bare_mode(self) -> str | None:
        """Name the variable that starts it without hooks or files, if one is set."""
        return next(
            (name for name in BARE_VARIABLES if instructions.is_true(self._variable(name, None))),
            None,
        )

    @cached_property
    def _layers(self) -> dict[Path | None, dict[Path, dict[str, Any]]]:
        """The settings for each folder asked about, which a hook looks into a dozen times."""
        return {}

    def _setting(self, folder: Path | None, *keys: str) -> Any:
        values = (dig(settings, *keys) for settings in self.settings_for(folder).values())
        return next((value for value in values if value is not None), None)

    def _variable(self, name: str, folder: Path | None) -> Any:
        """Read an environment variable, which `env` in the settings overrides."""
        value = self._setting(folder, "env", name)
        return self.locations.environment.get(name) if value is None else value

    def _files_switch(self, folder: Path | None) -> str | None:
        """Name the setting that stops every instruction file, if one does."""
        if instructions.is_true(self._variable(NO_FILES_VARIABLE, folder)):
            return NO_FILES_VARIABLE
        return FILES_OPTION if self._files_choice() == "managed-only" else self.bare_mode()

    def _files_choice(self) -> str:
        """Read "Project instructions", which a project's settings cannot change."""
        for key in (FILES_OPTION, "projectInstructions"):
            for plugin in PLUGIN_NAMES:
                if choice := self._setting(None, "pluginConfigs", plugin, "options", key):
                    return FORMER_CHOICES.get(str(choice), str(choice))
        return ""

    def _is_plugin_off(self, folder: Path) -> bool:
        return any(self._setting(folder, "enabledPlugins", name) is False for name in PLUGIN_NAMES)

    def _loads_notes(self, folder: Path) -> bool:
        if instructions.is_true(self._variable(NO_FILES_VARIABLE, folder)) or self.bare_mode():
            return False
        switch = self._variable(NO_NOTES_VARIABLE, folder)
        if str(switch).lower() in ("0", "false"):
            return True
        return (
            not instructions.is_true(switch)
            and self._setting(folder, "autoMemoryEnabled") is not False
        )

    def _notes_folder(self, folder: Path) -> Path | None:
        """Find its notes' folder. None if a project moves it, which Soul must not follow."""
        if self._setting(None, MOVED_NOTES) != self._setting(folder, MOVED_NOTES) or any(
            self._variable(name, folder) for name in HOSTED_NOTES_VARIABLES
        ):
            return None
        return self._moved_notes_folder() or self._usual_notes_folder(folder)

    def _moved_notes_folder(self) -> Path | None:
        moved = self._setting(None, MOVED_NOTES)
        is_valid = isinstance(moved, str) and (moved.startswith("~/") or Path(moved).is_absolute())
        return self.locations.expand(moved) if is_valid else None

    def _usual_notes_folder(self, folder: Path) -> Path:
        root = main_checkout(repository_folders(folder)[0])
        return self.folder / "projects" / slug_of(root) / "memory"

    def imports(self, file: SeenFile, folder: Path | None) -> Iterator[SeenFile]:
        for name in import_names(without_comments(file.text)):
            name = name.partition("#")[0].replace("\\ ", " ").rstrip("*_.,;:!?)")
            path = self.locations.expand(name) if name[:2] == "~/" else file.path.parent / name
            for found in self.load_all([Path(os.path.normpath(path))]):
                if not re.fullmatch(TEXT_ENDINGS, found.path.suffix):
                    reason = Message(
                        "Claude Code imports only the kinds of text file that it knows."
                    )
                    found = found._replace(status="ignored", reason=reason)
                yield _unless_outside(found, folder)

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        if file.status != "shadowed":
            return None
        beside = [file.path.parent / name for name in OWN_FILES]
        importer = next(filter(self.exists, beside), beside[0])
        return self.import_remedy(importer, relative_name(file.path, importer.parent))

    def global_import(self, path: Path) -> Remedy | None:
        name = Path(self.locations.shorten(path)).as_posix()
        return self.import_remedy(self.global_paths[0], name)

    def note_store(self, project: Path | None) -> NoteStore | None:
        folder = self._usual_notes_folder(project) if project else self._moved_notes_folder()
        return NoteStore(self.spec.id, folder, project) if folder else None

    def _named(self, folders: list[Path], names: tuple[str, ...]) -> list[SeenFile]:
        paths = (at / name for at in folders for name in names)
        return self.load_all(path for path in paths if path.parent != self.folder)

    def _rules(self, settings_folder: Path, folder: Path | None) -> Iterator[SeenFile]:
        for rule in self.load_all(self.markdown_under(settings_folder / "rules")):
            if (scope := front_matter_words(rule.text, "paths")) is None:
                rule = instructions.with_broken_front_matter(rule)
            elif scope - {"**"}:
                reason = Message("It is loaded only when Claude Code reads a file that it names.")
                rule = rule._replace(status="on_demand", reason=reason)
            is_linked_in = not is_inside(rule.path, settings_folder.parent)
            yield _unless_outside(rule, folder) if is_linked_in else rule

    def _with_imports_unless_excluded(
        self, files: list[SeenFile], folder: Path | None, within: Path | None
    ) -> list[SeenFile]:
        named = self._unless_excluded(files, folder)
        return self._unless_excluded(self.with_imports(named, within), folder)

    def _unless_excluded(self, files: list[SeenFile], folder: Path | None) -> list[SeenFile]:
        settings = self.settings_for(folder) if files else {}
        return [
            file._replace(status="ignored", reason=reason)
            if (reason := _exclusion(file.path, settings))
            else file
            for file in files
        ]


def _exclusion(path: Path, settings: dict[Path, dict[str, Any]]) -> Message | None:
    for settings_file, values in settings.items():
        patterns = map(str, listed(values.get("claudeMdExcludes")))
        if any(matches_glob(path, pattern) for pattern in patterns):
            return Message("claudeMdExcludes in {path} names it.", path=settings_file)
    return None


def _unless_of_main_checkout(file: SeenFile, folder: Path) -> SeenFile:
    # A worktree inside its repository has its own copy of what git shares.
    path = file.path
    if path.name == LOCAL_FILE:
        return file
    checkout = repository_folders(folder)[0]
    main = main_checkout(checkout)
    if (
        checkout.is_relative_to(main)
        and path.is_relative_to(main)
        and not path.is_relative_to(checkout)
    ):
        reason = Message("It belongs to the main checkout, and this is a worktree.")
        return file._replace(status="ignored", reason=reason)
    return file


def _unless_outside(file: SeenFile, folder: Path | None) -> SeenFile:
    if folder is None or is_inside(file.path, folder):
        return file
    reason = Message(
        "It lies outside the working folder, so Claude Code loads it only once "
        "you have allowed external imports for this project."
    )
    return file._replace(status="ignored", reason=reason)


def _start_of(notes: SeenFile) -> SeenFile:
    """Cut the notes after the last whole line that is within both limits."""
    lines = notes.text.rstrip().split("\n")
    ends = accumulate(NOTES_CAP.measure(line) + 1 for line in lines[:NOTE_LINES])
    count = sum(end - 1 <= NOTES_CAP.limit for end in ends)
    if count == len(lines):
        return notes
    reason = Message(
        "Claude Code reads only the first {count} lines of its notes.", count=NOTE_LINES
    )
    if count < NOTE_LINES:
        reason = Message(
            "Claude Code reads only the first {count} characters of its notes.",
            count=f"{NOTES_CAP.limit:,}",
        )
    cut_at = sum(len(line) + 1 for line in lines[:count])
    return notes._replace(status="cut", cut_at=cut_at, reason=reason)


def slug_of(project: Path) -> str:
    return re.sub("[^A-Za-z0-9]", "-", str(project))


def _nearest(rivals: list[SeenFile], path: Path) -> Path:
    return next((rival for rival in rivals if rival.path.parent == path.parent), rivals[-1]).path
