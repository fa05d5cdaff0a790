"""List the notes that agents wrote for themselves, or remove one."""

import sys

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.core import Soul
from soul.model.notes import NoteReport


def configure(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", choices=["remove"], help="with its line in the index")
    parser.add_argument("id", nargs="?", metavar="ID", help="of the note to remove")
    parser.add_scope("every project")


def run(soul: Soul, arguments: Arguments) -> None:
    if arguments.action:
        if not arguments.id:
            raise SoulError("Name the note to remove, by its id from `soul notes`.")
        note = soul.notes.get(arguments.id, arguments.chosen_scope(soul))
        arguments.print_change(soul.notes.remove(note), note.file)
        return
    listing = soul.notes.of(arguments.chosen_scope(soul))
    for trouble in listing.troubles:
        print(f"warning: {printable(str(trouble))}", file=sys.stderr)
    if arguments.json:
        print_json([report.to_json() for report in listing.reports])
        return
    for report in listing.reports:
        for start, text in ((report.id, report.note.text), (" " * len(report.id), _facts(report))):
            print(start, "", printable(reveal_hidden(mask_secrets(text))))
    if not listing.reports:
        print("No notes." if arguments.all else "No notes. Try --all.")


def _facts(report: NoteReport) -> str:
    note, conflict, saved = report.note, report.conflict, report.saved
    facts = [
        agent_name(note.store.agent),
        note.store.project.name if note.store.project else "every project",
        note.type,
        f"conflicts with “{conflict.text}”" if conflict else saved and f"in {saved.file.name}",
        report.unloaded,
    ]
    return " · ".join(str(fact) for fact in facts if fact)
