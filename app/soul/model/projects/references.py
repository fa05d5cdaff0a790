"""Reference directories: other folders that agents may read for a project.

Each edit is a function of the project as it is now, for `Projects.update`.
"""

from pathlib import Path

from msgspec.structs import replace

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import exists, is_folder, is_same_place, real_path
from soul.model.base.secrets import mask_secrets, secret_warning
from soul.model.base.text import one_line
from soul.model.projects.project import Project, Reference

Listed = tuple[Reference, ...]


def add_reference(project: Project, path: Path, note: str | None = None) -> Project:
    """Add a folder once. One that is listed takes the note, unless that is None."""
    new = checked_reference(project.path, path)
    project = with_reference(project, new)
    return project if note is None else with_note(project, new.path, note)


def with_reference(project: Project, new: Reference) -> Project:
    """Add a reference that has been checked."""
    if not any(_names(reference, new.path) for reference in project.reference_dirs):
        return replace(project, reference_dirs=(*project.reference_dirs, new))
    return with_note(project, new.path, new.note) if new.note else project


def with_note(project: Project, path: Path, note: str) -> Project:
    listed = list(project.reference_dirs)
    index = _index(project.reference_dirs, path)
    listed[index] = replace(listed[index], note=one_line(note))
    return replace(project, reference_dirs=tuple(listed))


def checked_reference(root: Path, path: Path, note: str = "") -> Reference:
    """A reference to a folder that exists, with an agent's note masked as its proposals are.

    Links are resolved now, so that repointing one later cannot widen an agent's access.
    """
    if not is_folder(root / path):
        if exists(root / path):
            raise SoulError("{path} is not a folder.", path=path)
        raise SoulError("There is no folder {path}.", path=path)
    folder = (root / path).resolve()
    if is_same_place(folder, root):
        raise SoulError("{path} is the project itself.", path=path)
    return Reference(folder, mask_secrets(one_line(note)))


def without_reference(project: Project, path: Path) -> Project:
    """Remove a reference; of duplicates, only one."""
    listed = project.reference_dirs
    index = _index(listed, path)
    return replace(project, reference_dirs=listed[:index] + listed[index + 1 :])


def flags(project: Project) -> list[Message | None]:
    """What is wrong with each of the project's references, in their order."""
    listed = project.reference_dirs
    return [_flag(project, reference, listed[:index]) for index, reference in enumerate(listed)]


def describe_references(project: Project) -> list[dict[str, str]]:
    """The JSON that the command line and the MCP tools give."""
    return [
        {"path": str(reference.path), "note": reference.note}
        | ({"problem": str(flag)} if flag else {})
        for reference, flag in zip(project.reference_dirs, flags(project), strict=True)
    ]


def _flag(project: Project, reference: Reference, earlier: Listed) -> Message | None:
    if warning := secret_warning(reference.note):
        return warning
    if not is_folder(reference.path):
        return Message("The folder is missing.")
    if _names(reference, project.path):
        return Message("This is the project itself.")
    if any(_names(other, reference.path) for other in earlier):
        return Message("The folder is listed twice.")
    return None


def _names(reference: Reference, path: Path) -> bool:
    return is_same_place(reference.path, path) or reference.path == real_path(path)


def _index(listed: Listed, path: Path) -> int:
    exact = [index for index, reference in enumerate(listed) if reference.path == path]
    matches = exact or [index for index, reference in enumerate(listed) if _names(reference, path)]
    if not matches:
        raise SoulError("{path} is not a reference directory of this project.", path=path)
    return matches[-1]
