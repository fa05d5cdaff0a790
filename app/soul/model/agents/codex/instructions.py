"""The files that Codex loads."""

import re
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from soul.model.agents import instructions
from soul.model.agents.formats.jsonc import dig, listed
from soul.model.agents.formats.toml import load_toml, with_value
from soul.model.agents.instructions import Instructions, NoteStore, Remedy, SeenFile
from soul.model.base.git_files import main_checkout
from soul.model.base.messages import Message
from soul.model.base.paths import repository_folders

DEFAULT_PROJECT_BYTES = 32 * 1024
SYSTEM_FOLDER = Path("/etc/codex")
LIMIT_KEY = "project_doc_max_bytes"
# Without one of these, no setting bears on a project's files, and a hook need not parse TOML.
BEARING_WORDS = r"project_doc_|project_root_markers|untrusted"

NOTE_FOLDERS = ("memories", "memories_v2")
SUMMARY, SUMMARY_BYTES, REGISTRY = "memory_summary.md", 10_000, "MEMORY.md"
NOTE_TYPES = (
    *(("User Profile", "user"), ("User preferences", "feedback")),
    *(("Reusable knowledge", "project"), ("Failures", "project")),
    *(("What's in Memory", None), ("Task", None)),  # which only say where to look
)
Config = dict[str, Any]


class CodexInstructions(Instructions):
    @property
    def config_file(self) -> Path:
        return self.folder / "config.toml"

    @property
    def requirements_file(self) -> Path:
        return SYSTEM_FOLDER / "requirements.toml"

    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        # Here, unlike in a project, an empty override hides nothing.
        files = self.load_all(self.global_paths)
        return self.first_of(file.path for file in files if file.text.strip())

    def project_files(self, folder: Path) -> list[SeenFile]:
        paths = self._layers(repository_folders(folder))
        if not any(re.search(BEARING_WORDS, self.settings_text(path)) for path in paths):
            return self._read(repository_folders(folder), {})
        merged = {key: at[key] for at in reversed(self.configs(folder).values()) for key in at}
        files = self._read(self._way_down(folder), merged)
        if self._trust(folder) != "untrusted":
            return files
        reason = Message("Codex reads no instructions in a project that is marked as untrusted.")
        return [file._replace(status="ignored", reason=reason, cut_at=None) for file in files]

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:

        if file.status != "cut":
            return None
        needed = sum(len(self.as_saved(one)) for one in files if one.status in ("loaded", "cut"))
        limit = 2 ** (needed + needed // 4).bit_length()  # with room to grow
        title = Message("Raise Codex's limit to {size} KiB", size=limit // 1024)
        configs = self.configs(file.path.parent)
        editable = (path for path in configs if path.parent != SYSTEM_FOLDER)
        deciding = next((path for path in editable if LIMIT_KEY in configs[path]), self.config_file)
        return Remedy(title, {deciding: partial(with_value, key=LIMIT_KEY, value=limit)})

    def notes(self, folder: Path) -> list[SeenFile]:
        if not any(self.exists(self.folder / name / SUMMARY) for name in NOTE_FOLDERS):
            return []  # which spares a hook the settings
        files = self.load_all([self._notes_folder() / SUMMARY])
        if self._setting(folder, "features", "memories") is not True:
            return self.switched_off(files, "features.memories")
        if self._setting(folder, "memories", "use_memories") is False:
            return self.switched_off(files, "memories.use_memories")
        return list(map(_without_middle, files))

    def note_store(self, project: Path | None) -> NoteStore | None:
        if project:
            return None
        return NoteStore(
            *(self.spec.id, self._notes_folder(), None),
            lists=(SUMMARY, REGISTRY),
            topics=None,
            looked_up=(REGISTRY,),
            types=NOTE_TYPES,
            is_rewritten=True,
            requests="extensions/ad_hoc/notes",
        )

    def config(self) -> Config:
        return _parsed(self.settings_text(self.config_file))

    def configs(self, folder: Path | None) -> dict[Path, Config]:
        """Read the settings, strongest first. A project's own count once it is trusted."""
        folders = self._way_down(folder) if folder and self._trust(folder) == "trusted" else []
        return {path: _parsed(self.settings_text(path)) for path in reversed(self._layers(folders))}

    def requirements(self) -> Config:
        return _parsed(self.settings_text(self.requirements_file))

    def _setting(self, folder: Path | None, *keys: str) -> Any:
        values = (dig(config, *keys) for config in self.configs(folder).values())
        return next((value for value in values if value is not None), None)

    def _notes_folder(self) -> Path:
        return self.folder / NOTE_FOLDERS[self._setting(None, "memories", "version") == "v2"]

    def _layers(self, folders: list[Path]) -> list[Path]:
        """List the files that settings can come from, the weakest first."""
        own = (at / ".codex/config.toml" for at in folders)
        system, managed = SYSTEM_FOLDER / "config.toml", SYSTEM_FOLDER / "managed_config.toml"
        return [system, self.config_file, *own, managed]

    def _read(self, folders: list[Path], config: Config) -> list[SeenFile]:
        fallbacks = map(str, listed(config.get("project_doc_fallback_filenames")))
        names = dict.fromkeys([*self.spec.project_files, *fallbacks])
        limit = config.get(LIMIT_KEY)
        limit = left = limit if isinstance(limit, int) else DEFAULT_PROJECT_BYTES
        files = []
        for at in folders:
            for file in self.first_of(
                instructions.within_repository((at / name for name in names), at)
            ):
                if file.status == "loaded" and file.text.strip():
                    raw = self.as_saved(file)
                    if len(raw) > left:
                        file = _cut(file, raw[:left], limit)
                    left = max(0, left - len(raw))
                files.append(file)
        return files

    def _way_down(self, folder: Path) -> list[Path]:
        # A project's own settings cannot move its root, since they are found from there.
        markers = self.config().get("project_root_markers", [".git"])
        return repository_folders(folder, tuple(map(str, listed(markers))))

    def _trust(self, folder: Path) -> object:
        root = repository_folders(folder)[0]
        places = (folder, self._way_down(folder)[0], main_checkout(root))
        levels = (dig(self.config(), "projects", str(at), "trust_level") for at in places)
        return next(filter(None, levels), None)


@lru_cache(maxsize=8)  # it lists every project, and is consulted for each of them
def _parsed(text: str) -> Config:
    try:
        return load_toml(text)
    except ValueError:
        return {}


def _cut(file: SeenFile, kept: bytes, limit: int) -> SeenFile:
    reason = Message(
        "Codex reads only {limit} bytes of a project's instruction files.", limit=f"{limit:,}"
    )
    text = kept.decode("utf-8-sig", "ignore").replace("\r\n", "\n")
    return file._replace(status="cut", cut_at=min(len(text), len(file.text)), reason=reason)


def _without_middle(summary: SeenFile) -> SeenFile:
    raw, half = summary.text.encode(errors="replace"), SUMMARY_BYTES // 2
    if len(raw) <= SUMMARY_BYTES:
        return summary
    start, end = (part.decode(errors="ignore") for part in (raw[:half], raw[-half:]))
    reason = Message(
        "Codex drops the middle of notes longer than {limit} bytes.", limit=f"{SUMMARY_BYTES:,}"
    )
    whole_lines = start.rpartition("\n")[0] + "\n" + end.partition("\n")[2]
    return summary._replace(
        status="cut", cut_at=len(start), reason=reason, altered_text=whole_lines
    )
