"""Show what an agent is given in this folder: its files, the prefix, and any problems."""

from soul.cli.confirm import add_agent_argument, confirm
from soul.cli.options import Arguments, Parser, print_json
from soul.model.agents.registry import untried_note
from soul.model.base.messages import SoulError
from soul.model.briefing.reports import DeliveryFault, Visibility
from soul.model.core import Soul


def configure(parser: Parser) -> None:
    add_agent_argument(parser)
    parser.add_project("where the session starts (default: this folder)")
    parser.add_json()
    parser.add_argument("--fix", type=int, metavar="N", help="show problem N's fix and apply it")
    parser.add_flag("--yes", "-y", help="do not ask")


def run(soul: Soul, arguments: Arguments) -> None:
    seen = soul.forecast.sees(arguments.agent, arguments.chosen_folder())
    if arguments.fix is not None:
        _fix(soul, dict(enumerate(seen.problems, 1)).get(arguments.fix), arguments)
    elif arguments.json:
        print_json(_to_json(seen))
    else:
        _show(soul, seen)


def _fix(soul: Soul, problem: DeliveryFault | None, arguments: Arguments) -> None:
    if problem is None or problem.fix is None:
        raise SoulError("There is no fix numbered {number}.", number=arguments.fix)
    for change in problem.fix.changes:
        print(change.diff, end="\n\n")
    confirm(problem.fix.title, arguments)
    problem.fix.apply()


def _show(soul: Soul, seen: Visibility) -> None:
    basis = untried_note(seen.status.agent) or f"predictions checked against {seen.version}"
    print(f"{seen.status.name}: {seen.status.label} ({basis})")
    print("\nFiles:" if seen.files else "\nNo instruction files.")
    for file in seen.distinct_files:
        cost = f" ({file.tokens} tokens)" if file.tokens else ""
        cost += ", supplied by Soul" if file.path in seen.supplied else ""
        if target := seen.links.get(file.path):
            cost += f", a link to {soul.storage.locations.shorten(target)}"
        if outcome := seen.last_session and seen.last_session.outcome(file.path):
            cost += f", {outcome.replace('_', ' ')} in the last session"
        print(f"  {file.status:<10}{soul.storage.locations.shorten(file.path)}{cost}")
    if seen.last_session and not seen.last_session.differences:
        print("The log of its last session here agrees.")
    print(f"\nFrom Soul: {seen.prefix.tokens} tokens")
    for section in seen.prefix.sections:
        print(f"  {section.tokens:<10}{section.title}")
    if seen.problems:
        print("\nProblems:")
    for number, problem in enumerate(seen.problems, 1):
        print(f"  {number}. {problem.message}")
        if problem.fix:
            print(f"     {problem.fix.title}: soul sees {seen.status.agent} --fix {number}")


def _to_json(seen: Visibility) -> dict[str, object]:
    return {
        "agent": seen.status.agent,
        "state": seen.status.state,
        "checkedVersion": seen.version,
        "files": [
            {
                "path": file.path,
                "status": file.status,
                "supplied": file.path in seen.supplied,
                "reason": file.reason,
                "cutAt": file.cut_at,
                "cutLine": file.cut_line,
                "importedBy": file.imported_by,
                "sameAs": file.twin_of,
                "tokens": file.tokens,
            }
            for file in seen.files
        ],
        "lastSession": seen.last_session
        and {
            "started": seen.last_session.started,
            "differences": [
                {"path": found.path, "outcome": found.outcome, "lost": found.is_lost}
                for found in seen.last_session.differences
            ],
        },
        "prefix": seen.prefix.to_json(),
        "problems": [
            {"message": problem.message, "fix": problem.fix and problem.fix.title}
            for problem in seen.problems
        ],
    }
