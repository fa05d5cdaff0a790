"""The files that Claude Code loads."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from soul.model.agents.claude import OWN_FILES, SHARED_FILES
from soul.model.agents.formats.jsonc import STRICT, dig
from soul.model.agents.formats.markdown import import_names
from soul.model.agents.instructions import Instructions, OwnMemory, Remedy, SeenFile
from soul.model.base.messages import Message
from soul.model.base.paths import is_inside, markdown_under, relative_name

FILES_OPTION = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")


class ClaudeInstructions(Instructions):
    def global_files(self) -> list[SeenFile]:
        files = [*self.load_all(self.global_paths), *self._rules(self.folder)]
        return self.with_imports(files, None)

    def project_files(self, folder: Path) -> list[SeenFile]:
        folders = [*reversed(folder.parents), folder]
        own, shared = self._named(folders, OWN_FILES), self._named(folders, SHARED_FILES)
        setting = dig(self.settings(self.folder / "settings.json", STRICT), *FILES_OPTION)
        if own and setting != "claude-md-and-agents-md":
            shared = [self.shadowed(file, _nearest(own, file.path)) for file in shared]
        settings_folders = (at / ".claude" for at in folders if at / ".claude" != self.folder)
        rules = [rule for at in settings_folders for rule in self._rules(at)]
        return self.with_imports([*own, *shared, *rules], folder)

    def imports(self, file: SeenFile, folder: Path | None) -> Iterator[SeenFile]:
        for name in import_names(re.sub("<!--.*?-->", "", file.text, flags=re.DOTALL)):
            name = name.partition("#")[0].replace("\\ ", " ")
            path = self.locations.expand(name) if name[:2] == "~/" else file.path.parent / name
            for found in self.load_all([Path(os.path.normpath(path))]):
                if folder and not is_inside(found.path, folder):
                    reason = Message(
                        "It lies outside the working folder, so Claude Code loads it only once "
                        "you have allowed external imports for this project."
                    )
                    found = found._replace(status="ignored", reason=reason)
                yield found

    def remedy(self, file: SeenFile, files: list[SeenFile]) -> Remedy | None:
        if file.status != "shadowed":
            return None
        beside = [file.path.parent / name for name in OWN_FILES]
        importer = next(filter(self.exists, beside), beside[0])
        return self.import_remedy(importer, relative_name(file.path, importer.parent))

    def global_import(self, path: Path) -> Remedy | None:
        name = Path(self.locations.shorten(path)).as_posix()
        return self.import_remedy(self.global_paths[0], name)

    def own_memory(self, projects: Iterable[Path]) -> list[OwnMemory]:
        # The folder's name loses information, so it is matched against the projects Soul knows.
        by_slug = {slug_of(project): project for project in projects}
        paths = sorted(self.folder.glob("projects/*/memory/*.md"))
        return [OwnMemory(path, by_slug.get(path.parents[1].name)) for path in paths]

    def _named(self, folders: list[Path], names: tuple[str, ...]) -> list[SeenFile]:
        paths = (at / name for at in folders for name in names)
        return self.load_all(path for path in paths if path.parent != self.folder)

    def _rules(self, settings_folder: Path) -> Iterator[SeenFile]:
        for rule in self.load_all(markdown_under(settings_folder / "rules")):
            if re.match(r"---\n(?:(?!---).*\n)*?paths:", rule.text):
                reason = Message("It is loaded only when Claude Code reads a file that it names.")
                rule = rule._replace(status="ignored", reason=reason)
            yield rule


def slug_of(project: Path) -> str:
    return re.sub("[^A-Za-z0-9]", "-", str(project))


def _nearest(rivals: list[SeenFile], path: Path) -> Path:
    return next((rival for rival in rivals if rival.path.parent == path.parent), rivals[-1]).path


INSTRUCTIONS = ClaudeInstructions
