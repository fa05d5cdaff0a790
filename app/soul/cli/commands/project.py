"""List, add, change, locate, join, part or remove projects."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from soul.cli.assignment import assign, setting_named
from soul.cli.options import HOW_TO_ANSWER, Arguments, Parser, path_argument, print_json, printable
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_folder, real_path
from soul.model.base.records import to_json
from soul.model.core import Soul
from soul.model.projects.project import Project

SETTABLE = ("name", "extraPrompt", "sandbox", "watched", "onlyMe")


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="add a folder; nothing is written into it")
    add.add_argument("project", type=path_argument, metavar="DIR")
    listing = actions.add_parser("list", help="all projects, most recently used first")
    show = actions.add_parser("show", help="one project's settings")
    change = actions.add_parser("set", help="change one setting")
    change.add_argument("key", metavar="KEY", help=", ".join(SETTABLE))
    change.add_argument("value", metavar="VALUE")
    remove = actions.add_parser("remove", help="take a project off the list; its files stay")
    locate = actions.add_parser("locate", help="say where a project that has moved is now")
    locate.add_argument("old", type=path_argument, metavar="OLD")
    locate.add_argument("new", type=path_argument, metavar="NEW")
    join = actions.add_parser("join", help="make two projects one, with one Only me and history")
    join.add_argument("folder", nargs="?", type=path_argument, metavar="DIR")
    join.add_argument(
        "other",
        nargs="?",
        type=path_argument,
        metavar="OTHER",
        help="the project that DIR joins (default: the one that it looks like)",
    )
    part = actions.add_parser("part", help="keep a folder apart, as a project of its own")
    allow = actions.add_parser("allow-link", help="follow a link that leads out of its project")
    withdraw = actions.add_parser("withdraw-link", help="stop following a link that you allowed")
    links = actions.add_parser("links", help="the links that you have allowed")
    for action in (allow, withdraw):
        action.add_argument("link", type=path_argument, metavar="PATH")
    for action in (show, part, remove):
        action.add_argument("folder", nargs="?", type=path_argument, metavar="DIR")
    for action in (show, change, join, part, remove):
        action.add_project()
    for action in (add, listing, show, change, locate, join, part, links):
        action.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    projects = soul.memory.projects
    if getattr(arguments, "folder", None):
        arguments.project = arguments.folder
    match arguments.action:
        case "list":
            _print_list(soul, projects.all(), arguments)
        case "add":
            _print_one(soul, projects.add(arguments.project), arguments)
        case "show":
            _print_one(soul, arguments.chosen_project(soul), arguments)
        case "set":
            _print_one(soul, _set(soul, arguments.chosen_project(soul), arguments), arguments)
        case "locate":
            old = real_path(arguments.old)
            _print_one(soul, projects.locate(old, arguments.new), arguments)
        case "join":
            arguments.print_change(_join(soul, arguments))
        case "part":
            arguments.print_change(soul.upkeep.joining.part(_named(soul, arguments)))
        case "remove":
            project = projects.around(arguments.chosen_folder())
            projects.remove(project.path)
            print(f"Removed {project.title} from the list. Its files are untouched.")
        case _:
            _run_link_action(soul, arguments)


def _named(soul: Soul, arguments: Arguments) -> Path:
    """Find the project that the arguments name. A folder that is gone stands for itself."""
    folder = real_path(arguments.chosen_folder())
    is_known = folder in soul.memory.projects.registrar.clones.by_path
    return folder if is_known and not is_folder(folder) else arguments.chosen_project(soul).path


def _join(soul: Soul, arguments: Arguments) -> Message:
    other = arguments.other and _named(soul, Arguments(project=arguments.other))
    return soul.upkeep.joining.join(_named(soul, arguments), other)


def _run_link_action(soul: Soul, arguments: Arguments) -> None:
    links = soul.storage.links
    if arguments.action == "allow-link":
        _allow_link(soul, arguments.link)
    elif arguments.action == "withdraw-link":
        links.withdraw(arguments.link)
        print(f"Soul no longer follows {arguments.link}.")
    elif arguments.json:
        print_json([link._asdict() for link in links.all()])
    else:
        for link in links.all():
            print(f"{link.path} -> {link.target}")


def _allow_link(soul: Soul, path: Path) -> None:
    link = soul.storage.links.refused(path)
    if link is None:
        raise SoulError("{path} is not a link that waits to be allowed.", path=path)
    soul.storage.links.allow(link)
    print(f"Soul now follows {link.path} to {link.target}, to read and to write.")


def _set(soul: Soul, project: Project, arguments: Arguments) -> Project:
    if setting_named(arguments.key, SETTABLE) == "extraPrompt":
        soul.memory.set_extra_prompt(project, arguments.value)
        return soul.memory.projects.get(project.path)
    change = partial(assign, key=arguments.key, text=arguments.value, keys=SETTABLE)
    return soul.memory.projects.update(project.path, change)


def _describe(soul: Soul, project: Project) -> dict[str, Any]:
    question = soul.memory.projects.question(project.path)
    return {
        **to_json(project),
        "name": project.title,
        "extraPrompt": soul.memory.extra_prompt(project),
        "memoryFile": str(project.memory_file),
        "missing": project.missing,
        "folders": [str(folder.path) for folder in soul.memory.projects.folders(project.path)],
        "looksLike": question and str(question.folder or question.name),
    }


def _print_list(soul: Soul, projects: list[Project], arguments: Arguments) -> None:
    if arguments.json:
        return print_json([_describe(soul, project) for project in projects])
    for project in projects:
        print(f"{project.title:<24} {project.path}{'  (missing)' if project.missing else ''}")
        if question := soul.memory.projects.question(project.path):
            print(printable(f"  {question.text(soul.storage.locations)} {HOW_TO_ANSWER}"))
    return None


def _print_one(soul: Soul, project: Project, arguments: Arguments) -> None:
    if arguments.json:
        return print_json(_describe(soul, project))
    for key, value in _describe(soul, project).items():
        print(
            f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        )
    return None
