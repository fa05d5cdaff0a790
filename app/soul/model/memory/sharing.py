"""Whether git takes a file to the rest of the team."""

from pathlib import Path
from typing import Literal

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder, relative_name
from soul.model.memory.memory import Memory
from soul.model.projects.git import ask_git

Sharing = Literal["tracked", "untracked", "ignored", "no-git"]


def sharing_of(file: Path) -> Sharing:
    """Ask git who gets a file. One that is yet to be written is judged by its name."""
    folder = next(parent for parent in file.parents if is_folder(parent))
    name = relative_name(file, folder)
    tracked = ask_git(folder, "--literal-pathspecs", "ls-files", "--", name)
    if tracked is None:
        return "no-git"
    if tracked:
        return "tracked"
    return "ignored" if ask_git(folder, "check-ignore", "--", name) else "untracked"


def keep_out_of_git(memory: Memory, file: Path) -> Message:
    """Ignore a file in this clone's own list, leaving the team's .gitignore as it is."""
    answer = ask_git(file.parent, "rev-parse", "--git-path", "info/exclude")
    if answer is None:
        raise SoulError("{path} is not in a git repository.", path=file)
    listing = file.parent / answer.removesuffix("\n")
    listing.parent.mkdir(exist_ok=True)

    def add(text: str) -> str:
        lines = text.splitlines()
        return text if file.name in lines else "\n".join([*lines, file.name, ""])

    label = Message("Kept {name} out of git", name=file.name)
    memory.change(label, {listing: add})
    return label
