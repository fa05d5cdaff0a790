"""Shows what would change in an agent's files, and asks before doing it."""

from soul.cli.options import Arguments, Parser
from soul.model.agents.registry import AGENT_IDS, untried_note
from soul.model.base.messages import Message, SoulError
from soul.model.briefing.connect.connections import ConnectPlan
from soul.model.briefing.reports import AgentStatus
from soul.model.core import Soul


def add_agent_argument(parser: Parser) -> None:
    parser.add_argument("agent", choices=AGENT_IDS, metavar="AGENT", help=", ".join(AGENT_IDS))


def add_plan_options(parser: Parser) -> None:
    add_agent_argument(parser)
    parser.add_flag("--dry-run", help="only show the changes")
    parser.add_flag("--yes", "-y", help="do not ask")


def carry_out(soul: Soul, plan: ConnectPlan, arguments: Arguments) -> None:
    for change in plan.changes:
        print(change.diff, end="\n\n")
    if not plan.changes:
        print("Nothing to change.")
        print(describe(soul.connections.status(plan.agent)))
    elif not arguments.dry_run:
        confirm(plan.title, arguments)
        print(describe(soul.connections.apply(plan)))


def describe(status: AgentStatus) -> str:
    notes = filter(None, (status.detail, untried_note(status.agent)))
    return " ".join([f"{status.name}: {status.label}.", *map(str, notes)])


def confirm(question: Message, arguments: Arguments) -> None:
    if not arguments.yes and not agrees(f"{question}?"):
        raise SoulError("Nothing was changed. Answer yes, or pass --yes.")


def agrees(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False
