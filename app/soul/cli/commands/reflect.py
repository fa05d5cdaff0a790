"""Have a model of your choice study past turns and tidy the inbox."""

import sys
from getpass import getpass

from soul.cli.confirm import confirm
from soul.cli.options import INTERRUPTED, Arguments, Parser, print_json, printable
from soul.model.base.messages import Message, SoulError
from soul.model.core import Soul
from soul.model.reflection.outcome import DEFAULT_TASK, PRESETS, Outcome, Progress
from soul.model.reflection.reflection import Reflection


def configure(parser: Parser) -> None:
    parser.add_argument("task", nargs="*", metavar="TASK", help=f"default: {DEFAULT_TASK}")
    parser.add_scope()
    parser.add_argument("--preset", choices=PRESETS, help="how long to think, for this run")
    parser.add_flag("--yes", "-y", help="agree to what is sent")
    key = parser.add_mutually_exclusive_group()
    key.add_argument("--store-key", action="store_true", help="only ask for a key and keep it")
    key.add_argument("--forget-key", action="store_true", help="only remove the kept key")


def run(soul: Soul, arguments: Arguments) -> int:
    reflection = Reflection(soul)
    if arguments.store_key:
        reflection.key.store(getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline())
        print("The key is in the system keyring.")
        return 0
    if arguments.forget_key:
        reflection.key.forget()
        print("The system keyring has no key for this endpoint now.")
        return 0
    project = arguments.chosen_scope(soul)
    if reflection.needs_agreement:
        print(reflection.disclosure(), file=sys.stderr)
        confirm(Message("Send it"), arguments)
        reflection.agree()
    task = " ".join(arguments.task)
    outcome = reflection.run(task, project, _show_progress, preset=arguments.preset)
    _show_status("")
    if arguments.json:
        print_json(_as_json(outcome))
    else:
        _print(outcome)
    if outcome.ending == "failed":
        raise SoulError("{cause}", cause=printable(str(outcome.message)))
    return INTERRUPTED if outcome.ending == "cancelled" else 0


def _print(outcome: Outcome) -> None:
    for line in outcome.answer.splitlines():
        print(printable(line))
    for change in outcome.changes:
        print(f"- {printable(str(change.description))}")
    if outcome.ending != "failed":
        print(outcome.message, _counts(outcome.progress))


def _as_json(outcome: Outcome) -> dict[str, object]:
    return {
        "ending": outcome.ending,
        "message": str(outcome.message),
        "answer": outcome.answer,
        "cited": outcome.cited,
        "changes": [
            {"kind": change.kind, "id": change.id, "description": str(change.description)}
            for change in outcome.changes
        ],
        "rounds": outcome.progress.rounds,
        "recalls": outcome.progress.recalls,
        "tokens": outcome.progress.tokens,
        "turn": outcome.turn,
    }


def _counts(progress: Progress) -> str:
    return f"Rounds: {progress.rounds}, recalls: {progress.recalls}, tokens: {progress.tokens:,}."


def _show_progress(progress: Progress) -> None:
    doing = "Waiting to try again" if progress.waiting else progress.phase.capitalize()
    _show_status(f"{doing}. {_counts(progress)}")


def _show_status(text: str) -> None:
    """Write over the terminal's last line, if a person is watching."""
    if sys.stderr.isatty():
        print(f"\r{text:<72}\r", end="", file=sys.stderr, flush=True)
