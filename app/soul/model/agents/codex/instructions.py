"""The files that Codex loads. TOML is imported where it is needed, which is not in a hook."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from soul.model.agents.formats.jsonc import listed
from soul.model.agents.instructions import Instructions, OwnMemory, Remedy, SeenFile
from soul.model.base.messages import Message
from soul.model.base.paths import repository_folders

DEFAULT_PROJECT_BYTES = 32 * 1024


class CodexInstructions(Instructions):
    def global_files(self) -> list[SeenFile]:
        """Here, unlike in a project, an empty override hides nothing."""
        files = self.load_all(self.global_paths)
        return self.first_of(file.path for file in files if file.text.strip())

    def project_files(self, folder: Path) -> list[SeenFile]:
        config = self.config()
        names = [
            *self.spec.project_files,
            *map(str, listed(config.get("project_doc_fallback_filenames"))),
        ]
        limit = config.get("project_doc_max_bytes")
        limit = left = limit if isinstance(limit, int) else DEFAULT_PROJECT_BYTES
        files = []
        for at in repository_folders(folder):
            for file in self.first_of(at / name for name in dict.fromkeys(names)):
                if file.status == "loaded" and file.text.strip():
                    raw = self.as_saved(file)
                    if len(raw) > left:
                        file = _cut(file, raw[:left], limit)
                    left = max(0, left - len(raw))
                files.append(file)
        return files

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        from soul.model.agents.formats.toml_edit import with_value  # noqa: PLC0415

        if file.status != "cut":
            return None
        needed = sum(len(self.as_saved(one)) for one in files if one.status in ("loaded", "cut"))
        limit = 2 ** (needed + needed // 4).bit_length()  # with room to grow
        title = Message("Raise Codex's limit to {size} KiB", size=limit // 1024)
        edit = partial(with_value, key="project_doc_max_bytes", value=limit)
        return Remedy(title, {self.folder / "config.toml": edit})

    def own_memory(self, projects: Iterable[Path]) -> list[OwnMemory]:
        return [OwnMemory(path) for path in self.folder.glob("memories/memory_summary.md")]

    def config(self) -> dict[str, Any]:
        from soul.model.agents.formats.toml_edit import load_toml  # noqa: PLC0415

        try:
            return load_toml(self.settings_text(self.folder / "config.toml"))
        except ValueError:
            return {}


def _cut(file: SeenFile, kept: bytes, limit: int) -> SeenFile:
    reason = Message(
        "Codex reads only {limit} bytes of a project's instruction files.", limit=f"{limit:,}"
    )
    text = kept.decode("utf-8-sig", "ignore").replace("\r\n", "\n")
    return file._replace(status="cut", cut_at=min(len(text), len(file.text)), reason=reason)


INSTRUCTIONS = CodexInstructions
