"""List pending candidates, best first."""

from collections.abc import Iterator

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.records import to_json
from soul.model.core import Soul
from soul.model.guards.guards import describe
from soul.model.inbox.candidate import Candidate
from soul.model.inbox.kinds import MemoryEdit


def configure(parser: Parser) -> None:
    parser.add_project("only those from this project (default: all)")
    parser.add_flag("--dismissed", help="list dismissed ones instead")
    parser.add_json()


def run(soul: Soul, arguments: Arguments) -> None:
    project = arguments.named_root(soul)
    inbox = soul.inbox
    candidates = inbox.dismissed(project) if arguments.dismissed else inbox.pending(project)
    if arguments.json:
        print_json([_as_json(candidate) for candidate in candidates])
        return
    for candidate in candidates:
        place = candidate.destination.label(soul.memory.places)
        facts: list[object] = [candidate.tier, place, candidate.recurrence, candidate.reason]
        if candidate.repeat:
            facts.append(candidate.repeat.cause)
        if candidate.contradicts:
            facts.append(f"conflicts with “{candidate.contradicts.text}”")
        print(candidate.id, "", _shown(candidate.content))
        print(" " * len(candidate.id), "", _shown(" · ".join(str(f) for f in facts if f)))
        for row in _diff(candidate.kind) if isinstance(candidate.kind, MemoryEdit) else ():
            print(" " * len(candidate.id), "", _shown(row))
    if not candidates:
        print("No candidates. `soul scan` reads the agents' logs.")


def _diff(edit: MemoryEdit) -> Iterator[str]:
    for place in edit.places:
        yield f"{edit.action}: {place.file}, lines {place.first} to {place.last}"
        old = place.old.split("\n")[: 1 if edit.action == "move" else None]
        yield from (f"{' ' if place.new is None else '-'} {row}" for row in old)
        yield from (f"+ {row}" for row in place.new.split("\n")) if place.new else ()
    yield from (f"Checked: {fact}" for fact in edit.checked)
    if edit.guard:
        yield f"{describe(edit.guard)}. Past calls that it would have met: {edit.slips}."
    elif edit.changes_text:
        yield f"Tokens saved: {edit.tokens_saved}"


def _shown(text: str) -> str:
    return printable(reveal_hidden(text))


def _as_json(candidate: Candidate) -> dict[str, object]:
    reasons = (candidate.recurrence, candidate.reason, candidate.repeat and candidate.repeat.cause)
    kind = candidate.kind
    edit = (
        to_json(kind) | {"tokensSaved": kind.tokens_saved} if isinstance(kind, MemoryEdit) else None
    )
    return {
        **({"edit": edit} if edit else {}),
        "id": candidate.id,
        "content": candidate.content,
        "layer": candidate.destination.layer,
        "destination": candidate.destination.NAME,
        "project": candidate.destination.project or candidate.sources[0].project,
        "reason": " · ".join(str(reason) for reason in reasons if reason),
        "tier": candidate.tier,
        "kind": candidate.kind.name,
        "contradicts": candidate.contradicts and candidate.contradicts.text,
        "repeats": candidate.repeat and candidate.repeat.line.text,
        "sources": [
            {"agent": source.agent, "session": source.session, "quote": source.quote}
            | {"turn": source.turn or None, "project": source.project}
            for source in candidate.sources
        ],
    }
