"""Options and output that the commands which save a line share."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from soul.cli.options import Arguments, Parser, for_terminal, printable
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_inside
from soul.model.core import Soul
from soul.model.inbox.cautions import Caution
from soul.model.memory.destinations import RULES, Destination, OnlyMe, ProjectMemory
from soul.model.memory.sharing import sharing_of


def add_destination_options(parser: Parser, project_help: str) -> None:
    parser.add_project(project_help)
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--rules", action="store_true", help="save it in your rules")
    place.add_argument(
        "--private",
        action="store_true",
        help="save it in the project's Only me, outside the repository",
    )
    place.add_argument(
        "--file", type=Path, metavar="PATH", help="save it in this instruction file of the project"
    )
    parser.add_argument("--heading", help="save it under this heading")


def named_destination(
    soul: Soul, arguments: Arguments, usual: Path | None = None
) -> Destination | None:
    """Find the destination that the flags name. `usual` is the project if none is named."""
    if arguments.rules:
        if arguments.project:
            raise SoulError("Your rules hold in every project, so leave out --project.")
        return RULES
    if not (arguments.project or arguments.private or arguments.file):
        return None
    root = usual if usual and not arguments.project else arguments.chosen_project(soul).path
    if arguments.private:
        if soul.memory.projects.root_of(str(root)) is None:
            raise SoulError("{path} is not in a project.", path=root)
        return OnlyMe(root)
    root = checkout_here(soul, arguments, root)
    if arguments.file:
        return soul.memory.instruction_file(root, _meant_file(arguments, root))
    return ProjectMemory(root)


def checkout_here(soul: Soul, arguments: Arguments, root: Path) -> Path:
    """The worktree of `root` that the command is run in or names, or else `root`."""
    with suppress(SoulError):  # the current folder has been deleted
        return soul.memory.projects.checkout_at(arguments.chosen_folder(), root)
    return root


def print_saved(
    soul: Soul,
    arguments: Arguments,
    change: Message,
    destination: Destination,
    line: str,
    cautions: Iterable[Caution],
) -> None:
    file = soul.memory.file_of(destination)
    arguments.print_change(change, file)
    sharing = None if destination.is_personal else sharing_of(file)
    if sharing == "tracked" and not arguments.json:
        print("It is in git, so your team will read it. --private keeps a line to you.")
    warnings = [str(caution.message) for caution in cautions]
    if sharing == "untracked" and ".local" in file.suffixes:
        warnings.append(f"Git does not ignore {file.name}, so it could be committed.")
    for reach in soul.forecast.obstacles(destination, line):
        advice = f"`soul sees {reach.agent}` has the fix." if reach.fix else ""
        warnings.append(f"{reach.name} will not get it. {reach.message} {advice}")
    for guard in (
        soul.guards.departed_from(line, destination.project) if soul.guard_file.all() else ()
    ):
        advice = for_terminal(
            ["soul", "guard", "except", guard.id, "--project", str(destination.project)]
        )
        warnings.append(f"The guard of “{guard.rule}” still holds here. To switch it off: {advice}")
    for warning in warnings:
        print(printable(f"warning: {warning}").rstrip(), file=sys.stderr)


def _meant_file(arguments: Arguments, root: Path) -> Path:
    """Find the file that `--file` names, from the named folder, the project or here."""
    starts = (arguments.chosen_folder(), root, Path.cwd())
    paths: list[Path] = [start / arguments.file.expanduser() for start in starts]
    inside = [path for path in paths if is_inside(path.parent, root)] or paths
    return next(filter(os.path.exists, inside), inside[0])
