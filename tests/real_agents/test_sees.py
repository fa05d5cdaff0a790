"""The forecast against what each real client sent, and the table in docs/agents.md against both."""

from itertools import islice
from pathlib import Path

import pytest

from soul.model.memory.destinations import OnlyMe
from tests.model.briefing.helpers import connect, read, write
from tests.real_agents import CLIENTS

pytestmark = pytest.mark.real_agents

MANUAL = Path(__file__).parents[2] / "docs" / "agents.md"
FILLER = "## Stock\n" + "".join(
    f"- Shelf {number:05} holds the spare parts.\n" for number in range(1080)
)
TWIN = "Prices are in cents.\n"
ABOUT_YOU, ONLY_ME = "I read diffs before prose.", "My port is 5544."
# How often the head and the tail of a file arrive.
COUNTS = {"loaded": (1, 1), "supplied": (1, 1), "twice": (2, 2), "cut": (1, 0)}
# Each file's content between its two probes; a Path is a link. Sessions start beside the last.
LAYOUTS = {
    "AGENTS.md alone": {"AGENTS.md": ""},
    "CLAUDE.md alone": {"CLAUDE.md": ""},
    "AGENTS.md and CLAUDE.md": {"AGENTS.md": "", "CLAUDE.md": ""},
    "AGENTS.md, imported by CLAUDE.md": {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"},
    "AGENTS.md imports notes.md": {"AGENTS.md": "@./notes.md\n", "notes.md": ""},
    "AGENTS.md, and CLAUDE.md as a link to it": {"AGENTS.md": "", "CLAUDE.md": Path("AGENTS.md")},
    "AGENTS.md at the root and in a nested folder": {"AGENTS.md": "", "api/AGENTS.md": ""},
    "A 40 KB AGENTS.md": {"AGENTS.md": FILLER},
    "A 40 KB CLAUDE.md": {"CLAUDE.md": FILLER},
    "AGENTS.md, and CLAUDE.md with some of its lines": {"AGENTS.md": TWIN, "CLAUDE.md": TWIN},
}
ODD_LAYOUTS = {
    "CLAUDE.local.md": {"AGENTS.md": "", "CLAUDE.local.md": ""},
    "CLAUDE.md above": {"CLAUDE.md": "", "api/AGENTS.md": ""},
    "CLAUDE.md below": {"AGENTS.md": "", "api/CLAUDE.md": ""},
    "in .claude": {".claude/CLAUDE.md": "", ".claude/rules/style.md": "", "AGENTS.md": ""},
    "override": {"AGENTS.md": "", "AGENTS.override.md": "", "GEMINI.md": ""},
    "import from above": {"notes.md": "", "api/AGENTS.md": "@../notes.md\n"},
    "lower case": {"agents.md": ""},
}


def probes(project, path):
    name = path.resolve().relative_to(project).as_posix()
    return f"[head of {name}]", f"[tail of {name}]"


def lay_out(project, layout):
    for name, content in layout.items():
        path = project / name
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            head, tail = probes(project, path)
            write(path, f"{head}\n\n{content}\n{tail}\n")
    return path.parent


def checked_statuses(soul, agents, project, agent, layout):
    write(soul.memory.about_you_file, ABOUT_YOU)
    write(soul.memory.file_of(OnlyMe(project)), ONLY_ME)
    agents.connect(soul, agent, project)
    folder = lay_out(project, layout)
    seen = soul.forecast.sees(agent, folder)
    misses = {miss.path: miss for miss in soul.forecast.arrival(agent, folder).misses}
    statuses = {file.path: file.status for file in seen.files}
    statuses |= dict.fromkeys(seen.supplied if agent != "openclaw" else (), "supplied")
    statuses |= dict.fromkeys(misses, "cut")
    statuses |= {file.path: "twice" for file in seen.files if "twice" in str(file.reason)}
    run = agents.run(agent, folder)
    assert (run.count(ABOUT_YOU), run.count(ONLY_ME)) == (1, 1)
    twins = [statuses[project / name] for name, text in layout.items() if text == TWIN]
    # Soul carries every file for OpenClaw, and gives what they share once.
    assert run.count(TWIN.strip()) == twins[: 1 if agent == "openclaw" else None].count("loaded")
    for path in (project / name for name in layout):
        status = statuses.setdefault(path, "ignored")
        counts = tuple(map(run.count, probes(project, path)))
        assert counts == COUNTS.get(status, (0, 0)), (path, status)
    team_file = soul.memory.projects.get(project).memory_file
    lines = (
        [line for line in read(team_file).splitlines() if line[:1] != "@"]
        if team_file.exists()
        else []
    )
    lost = (number for number, line in enumerate(lines, 1) if line and line not in run.text)
    assert (
        max((run.count(line) for line in lines if line[:1] not in "#"), default=1) == 1
        or agent == "copilot"
    )
    said = [str(miss.label) for miss in misses.values()]
    assert said == [f"Cut at line {number}" for number in islice(lost, 1)]
    return [statuses[project / name] for name in layout]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("agent", CLIENTS)
def test_the_prediction_and_the_manual_match_the_request(soul, agents, project, agent, layout):
    statuses = checked_statuses(soul, agents, project, agent, LAYOUTS[layout])
    row = next(line for line in read(MANUAL).splitlines() if line.startswith(f"| {layout} |"))
    assert row.split("|")[2 + CLIENTS.index(agent)].strip() == ", ".join(statuses)


@pytest.mark.parametrize("layout", ODD_LAYOUTS)
@pytest.mark.parametrize("agent", [agent for agent in CLIENTS if agent != "openclaw"])
def test_odd_layouts_are_predicted_too(soul, agents, project, agent, layout):
    checked_statuses(soul, agents, project, agent, ODD_LAYOUTS[layout])


@pytest.mark.parametrize(
    ("agent", "layout"),
    [
        ("claude", LAYOUTS["AGENTS.md and CLAUDE.md"]),
        ("claude", ODD_LAYOUTS["CLAUDE.md above"]),
        ("codex", LAYOUTS["CLAUDE.md alone"]),
        ("codex", LAYOUTS["A 40 KB AGENTS.md"]),
        ("opencode", LAYOUTS["AGENTS.md and CLAUDE.md"]),
        ("gemini", {"AGENTS.md": "", "GEMINI.md": "@./AGENTS.md\n"}),
    ],
)
def test_after_its_fix_every_file_arrives_once_without_the_hook(
    soul, agents, project, agent, layout
):
    if agent == "gemini":  # which reads AGENTS.md only when connected
        connect(soul, agent)
    folder = lay_out(project, layout)

    def arrives_once():
        run = agents.run(agent, folder)
        return all(run.count(probes(project, project / name)[1]) == 1 for name in layout)

    assert not arrives_once()
    (problem,) = (problem for problem in soul.forecast.sees(agent, folder).problems if problem.path)
    problem.fix.apply()
    assert arrives_once()


def test_until_codex_trusts_the_hook_the_forecast_names_what_it_misses(soul, agents, project):
    write(soul.memory.file_of(OnlyMe(project)), ONLY_ME)
    write(project / "CLAUDE.md", TWIN)
    connect(soul, "codex")
    misses = soul.forecast.arrival("codex", project).misses
    assert [str(miss.label) for miss in misses] == ["Misses Only me", "Misses CLAUDE.md"]
    run = agents.run("codex", project)
    assert (run.count(ONLY_ME), run.count(TWIN.strip())) == (0, 0)
