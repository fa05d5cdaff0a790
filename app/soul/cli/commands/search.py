"""Find memory lines and past turns, by words or by a question."""

from argparse import ArgumentParser, Namespace

from soul.cli.options import print_json, printable, text_argument
from soul.cli.turns import add_scope_options, chosen_scope, heading, positive_number
from soul.model.core import Soul

SHOWN = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", type=text_argument, metavar="QUERY", help="words, or a question"
    )
    add_scope_options(parser)
    parser.add_argument(
        "--limit",
        type=positive_number,
        default=SHOWN,
        metavar="N",
        help=f"at most N lines and N turns (default: {SHOWN})",
    )


def run(soul: Soul, arguments: Namespace) -> None:
    text, project = " ".join(arguments.query), chosen_scope(soul, arguments)
    found = soul.search.find(text, project, limit=arguments.limit)
    lines = [hit.line for hit in found.lines]
    if arguments.json:
        memory = [{"file": line.file, "line": line.number + 1, "text": line.text} for line in lines]
        print_json({"memory": memory, "turns": [hit.turn.to_json() for hit in found.turns]})
        return
    for line in lines:
        print(printable(f"{line.file}:{line.number + 1}: {line.text}"))
    for hit in found.turns:
        print(heading(hit.turn), printable(hit.snippet), sep="\n  ")
    if not (lines or found.turns):
        print("Nothing matches." if arguments.all else "Nothing matches. Try --all.")
