"""`soul sees` against what each real client sent, and the table in docs/agents.md against both."""

from pathlib import Path

import pytest

from soul.model.agents.registry import AGENT_IDS
from tests.model.briefing.helpers import connect, read, write

pytestmark = pytest.mark.real_agents

MANUAL = Path(__file__).parents[2] / "docs" / "agents.md"
FILLER = "".join(f"- Shelf {number:05} holds the spare parts.\n" for number in range(1080))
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
    write(soul.memory.about_you_file, "I read diffs before prose.")
    connect(soul, agent)
    folder = lay_out(project, layout)
    seen = {file.path: file for file in soul.briefing.forecast.sees(agent, folder).files}
    run = agents.run(agent, folder)
    assert run.count("I read diffs before prose.") == 1
    statuses = []
    for path in (project / name for name in layout):
        status = seen[path].status if path in seen else "ignored"
        counts = tuple(map(run.count, probes(project, path)))
        assert counts == {"loaded": (1, 1), "cut": (1, 0)}.get(status, (0, 0)), (path, status)
        if status == "cut":
            text, cut_at = seen[path].text, seen[path].cut_at
            assert text[:cut_at].strip() in run.text
            assert text[: cut_at + 2] not in run.text
        statuses.append(status)
    return statuses


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_the_prediction_and_the_manual_match_the_request(soul, agents, project, agent, layout):
    statuses = checked_statuses(soul, agents, project, agent, LAYOUTS[layout])
    row = next(line for line in read(MANUAL).splitlines() if line.startswith(f"| {layout} |"))
    assert row.split("|")[2 + AGENT_IDS.index(agent)].strip() == ", ".join(statuses)


@pytest.mark.parametrize("layout", ODD_LAYOUTS)
@pytest.mark.parametrize("agent", [agent for agent in AGENT_IDS if agent != "openclaw"])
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
def test_after_its_fix_every_file_arrives_once(soul, agents, project, agent, layout):
    connect(soul, agent)
    folder = lay_out(project, layout)

    def arrives_once():
        run = agents.run(agent, folder)
        return all(run.count(probes(project, project / name)[1]) == 1 for name in layout)

    assert not arrives_once()
    (problem,) = (
        problem for problem in soul.briefing.forecast.sees(agent, folder).problems if problem.path
    )
    problem.fix.apply()
    assert arrives_once()
