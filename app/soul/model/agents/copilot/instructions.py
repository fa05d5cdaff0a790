"""The files that Copilot CLI loads."""

import os
from collections.abc import Iterator
from pathlib import Path

from soul.model.agents.formats.markdown import front_matter_words, import_names
from soul.model.agents.instructions import Instructions, SeenFile, with_broken_front_matter
from soul.model.base.messages import Message
from soul.model.base.paths import find_file, repository_folders

RULE_ENDING = ".instructions.md"
EVERY_FILE = {"*", "**", "**/*"}


class CopilotInstructions(Instructions):
    IMPORT_HOPS = 8

    def global_files(self, folder: Path | None = None) -> list[SeenFile]:
        files = self.with_imports(self.load_all(self.global_paths), None)
        return [*files, *self._rules(self.folder / "instructions", RULE_ENDING, "applyTo")]

    def project_files(self, folder: Path) -> list[SeenFile]:
        # The top folder and the working one are searched otherwise than those in between.
        folders = repository_folders(folder)
        paths = [at / name for at in folders for name in self.spec.project_files]
        paths += (at / ".claude/CLAUDE.md" for at in folders[1:-1])
        paths = [find_file(path.parent, path.name) or path for path in paths]  # in any letter case
        files = self.named_and_imported(self._each_text_once(self.load_all(paths)), folder)
        for at in dict.fromkeys((folders[0], folder)):
            files += self._rules(at / ".github/instructions", RULE_ENDING, "applyTo")
            files += self._rules(at / ".claude/rules", ".md", "paths")
        return files

    def nested_files(self, folder: Path) -> list[SeenFile]:
        return self.project_files(folder)

    def gives_files_to(self, subagent: str) -> bool:
        return subagent == "general-purpose"

    def imports(self, file: SeenFile, folder: Path | None) -> Iterator[SeenFile]:
        if file.path.name == "GEMINI.md" and not file.imported_by:
            return
        allowed = repository_folders(folder)[0] if folder else self.folder
        names = (name.rstrip(".,;:!?)") for name in import_names(file.text))
        paths = (Path(os.path.normpath(file.path.parent / name)) for name in names)
        yield from (self.unless_outside(found, allowed) for found in self.load_all(paths))

    def _each_text_once(self, files: list[SeenFile]) -> list[SeenFile]:
        first = {file.text: file for file in reversed(files)}
        return [
            file if first[file.text] is file else self.shadowed(file, first[file.text].path)
            for file in files
        ]

    def _rules(self, folder: Path, ending: str, scope_key: str) -> Iterator[SeenFile]:
        for rule in self.load_all(self.markdown_under(folder, ending)):
            excluded = front_matter_words(rule.text, "excludeAgent")
            scope = front_matter_words(rule.text, scope_key)
            if excluded is None or scope is None:
                rule = with_broken_front_matter(rule)
            elif "coding-agent" in excluded:
                reason = Message("Its excludeAgent line names the coding agent.")
                rule = rule._replace(status="ignored", reason=reason)
            elif scope - EVERY_FILE:
                reason = Message("Copilot CLI is only told to read it for the files that it names.")
                rule = rule._replace(status="on_demand", reason=reason)
            yield rule
