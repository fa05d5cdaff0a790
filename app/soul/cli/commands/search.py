"""Find memory lines and past turns, by words or by a question."""

from soul.cli.options import Arguments, Parser, print_json, printable, turn_heading
from soul.model.core import Soul

SHOWN = 10


def configure(parser: Parser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="words, or a question")
    parser.add_scope()
    parser.add_number("--limit", f"at most N lines and N turns (default: {SHOWN})", SHOWN)


def run(soul: Soul, arguments: Arguments) -> None:
    text, project = " ".join(arguments.query), arguments.chosen_scope(soul)
    found = soul.search.find(text, project, limit=arguments.limit)
    lines = [hit.line for hit in found.lines]
    if arguments.json:
        memory = [{"file": line.file, "line": line.number + 1, "text": line.text} for line in lines]
        print_json({"memory": memory, "turns": [hit.turn.to_json() for hit in found.turns]})
        return
    for line in lines:
        print(printable(f"{line.file}:{line.number + 1}: {line.text}"))
    for hit in found.turns:
        print(turn_heading(hit.turn), printable(hit.snippet), sep="\n  ")
    if not (lines or found.turns):
        print("Nothing matches." if arguments.all else "Nothing matches. Try --all.")
