"""The files that Cursor loads."""

from pathlib import Path

from soul.model.agents.formats.markdown import front_matter_words
from soul.model.agents.instructions import Instructions, SeenFile
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.messages import Message
from soul.model.base.paths import repository_folders


class CursorInstructions(Instructions):
    def project_files(self, folder: Path) -> list[SeenFile]:
        files: list[SeenFile] = []
        for at in repository_folders(folder):
            files += self.load_all(at / name for name in self.spec.project_files)
            rules = self.markdown_under(at / ".cursor/rules", (".mdc", ".md"))
            files += map(_as_rule, self.load_all(rules))
        return files

    def nested_files(self, folder: Path) -> list[SeenFile]:
        return self.load_all([folder / SHARED_FILE])


def _as_rule(file: SeenFile) -> SeenFile:
    if file.path.suffix != ".mdc":
        return file._replace(status="ignored", reason=Message("Cursor's rules must end in .mdc."))
    if file.status != "loaded" or front_matter_words(file.text, "alwaysApply") == {"true"}:
        return file
    reason = Message("Without alwaysApply, Cursor loads it only when it is called for.")
    return file._replace(status="on_demand", reason=reason)
