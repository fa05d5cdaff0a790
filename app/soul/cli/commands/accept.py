"""Save a candidate as a line of memory."""

import sys
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from soul.cli.options import Arguments, Parser, printable
from soul.cli.saving import add_destination_options, checkout_here, named_destination, print_saved
from soul.model.base.messages import Message, SoulError
from soul.model.core import Soul
from soul.model.guards.guards import guarded
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import AgentNote, MemoryEdit
from soul.model.memory.destinations import ABOUT_YOU, Destination, InProject, ProjectMemory


def configure(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--layer", choices=("system", "project"), help="system is About You")
    parser.add_argument("--text", help="save this wording instead")
    parser.add_flag("--replace", help="drop the line it contradicts")
    add_destination_options(parser, "save it in this project (default: the one it was said in)")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    with suppress(FileNotFoundError):  # the current folder has been deleted
        soul.memory.projects.work_in(arguments.project or Path.cwd())
    offered = Acceptance.as_offered(soul.inbox.get(arguments.id))
    if isinstance(edit := offered.candidate.kind, MemoryEdit):
        return arguments.print_change(_accept_edit(soul, offered, edit, arguments.text))
    destination = _destination(soul, offered.candidate, arguments)
    offered_heading = offered.heading if destination == offered.destination else None
    choice = replace(
        offered,
        text=offered.text if arguments.text is None else arguments.text,
        destination=destination,
        heading=offered_heading if arguments.heading is None else arguments.heading,
        replace=arguments.replace,
    )
    cautions = soul.inbox.cautions.about_card(choice)
    label = soul.inbox.decisions.accept([choice])
    if choice.adds_a_line:
        if choice.replace and (old := choice.candidate.contradicts):
            print(printable(f"It replaces “{old.text}”"), file=sys.stderr)
        print_saved(soul, arguments, label, choice.destination, choice.line, cautions)
        if isinstance(kind := choice.candidate.kind, AgentNote):
            advice = f"So that its agent does not get it twice: soul notes remove {kind.note}"
            print(advice, file=sys.stderr)
    else:
        arguments.print_change(label)
    return None


def _accept_edit(soul: Soul, offered: Acceptance, edit: MemoryEdit, text: str | None) -> Message:
    if text is not None and not edit.own_words:
        raise SoulError("--text is only for an edit whose new text is one line.")
    if edit.guard:
        return guarded(soul.tidy.switch_on(offered.candidate))
    return soul.inbox.decisions.accept(
        [replace(offered, text=offered.text if text is None else text)]
    )


def _destination(soul: Soul, candidate: Candidate, arguments: Arguments) -> Destination:
    if arguments.layer == "system" and (arguments.private or arguments.file):
        raise SoulError("--private and --file save in a project, so leave out --layer system.")
    if arguments.layer == "system" and not arguments.rules:
        return ABOUT_YOU
    usual = candidate.destination.project or next(iter(candidate.said_in), None)
    if named := named_destination(soul, arguments, usual):
        return named
    destination = candidate.destination
    if arguments.layer == "project" and not destination.project:
        destination = ProjectMemory(usual or arguments.chosen_project(soul).path)
    if isinstance(destination, InProject) and not destination.is_personal:
        return replace(destination, root=checkout_here(soul, arguments, destination.root))
    return destination
