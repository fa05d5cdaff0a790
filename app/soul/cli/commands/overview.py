"""Show every project's size, what each connected agent misses, its problems and its cards."""

from collections.abc import Sequence
from unicodedata import east_asian_width

from soul.cli.options import Arguments, Parser, print_json, printable
from soul.model.agents.registry import agent_name
from soul.model.core import Soul
from soul.model.overview import Listed, Report

configure = Parser.add_json


def run(soul: Soul, arguments: Arguments) -> None:
    overview = soul.overview
    agents = overview.connected_agents()
    rows = [(listed, overview.report(listed.project, agents)) for listed in overview.projects()]
    if arguments.json:
        print_json([_to_json(*row) for row in rows])
    elif rows:
        header = ["Project", "Tokens", *(status.name for status in agents), "Problems", "Pending"]
        _print_table([header, *(_cells(*row) for row in rows)])
        for row in rows:
            _print_reasons(*row)
    else:
        print("No projects yet. Add one with `soul project add DIR`.")


def _to_json(listed: Listed, report: Report) -> dict[str, object]:
    return {
        "project": listed.project.path,
        "name": listed.project.title,
        "missing": listed.is_missing,
        "error": report.failure,
        "tokens": report.tokens,
        "agents": {
            arrival.agent: {
                "arrives": arrival.arrives,
                "reasons": [miss.message for miss in arrival.misses],
            }
            for arrival in report.arrivals
        },
        "problems": report.problems,
        "pending": listed.pending,
    }


def _cells(listed: Listed, report: Report) -> list[str]:
    arrivals = ("ok" if a.arrives else a.misses[0].label for a in report.arrivals)
    facts = ["-" if report.failure else f for f in (report.tokens, *arrivals, report.problems)]
    return [printable(str(cell)) for cell in (listed.project.title, *facts, listed.pending)]


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (text + " " * (room - _width(text)) for text, room in zip(row, widths, strict=True))
        print("  ".join(cells).rstrip())


def _width(text: str) -> int:
    # A Chinese or Japanese character takes two columns of a terminal.
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def _print_reasons(listed: Listed, report: Report) -> None:
    missed = [f"{agent_name(a.agent)}: {m.message}" for a in report.arrivals for m in a.misses]
    if reasons := [str(report.failure)] if report.failure else missed:
        print(f"\n{printable(listed.project.title)}")
        for reason in reasons:
            print(f"  {printable(reason)}")
