"""A scoped rule arrives once, by the agent's own means or by Soul's."""

import pytest

from tests.model.briefing.helpers import write
from tests.real_agents import CLIENTS
from tests.real_agents.test_guards import ALLOWING, running
from tests.real_agents.test_sandbox import reading
from tests.real_agents.test_sessions import FULL_CONTEXT, OLD_PROMPT

pytestmark = pytest.mark.real_agents

FILES = {
    ".claude/rules/api.md": '---\npaths: ["api/**/*.ts"]\n---\nValidate each body.',
    ".cursor/rules/api.mdc": "---\nglobs: api/**/*.ts\n---\nName each route.",
    ".github/instructions/api.instructions.md": '---\napplyTo: "api/**"\n---\nLog each request.',
    "api/AGENTS.md": "Version each path.",
    "api/v1/CLAUDE.md": "Page each list.",
}
RULES = [text.rpartition("\n")[2] for text in FILES.values()]


def counts(request):
    return [request.count(rule) for rule in RULES]


@pytest.fixture(autouse=True)
def _rules(soul, project):
    for name, text in (FILES | {"api/v1/orders.ts": "a", "web/cart.ts": "b"}).items():
        write(project / name, text)
    soul.memory.projects.add(project)
    soul.upkeep.catch_up()


@pytest.mark.parametrize("main", ["AGENTS.md", "CLAUDE.md"])
@pytest.mark.parametrize("agent", CLIENTS)
def test_each_arrives_once_after_a_matching_file_is_read(soul, agents, project, agent, main):
    write(project / main, "Prices are cents.")
    agents.connect(soul, agent, project)
    names = ("web/cart.ts", "api/v1/orders.ts", "api/v1/orders.ts")
    run = agents.run(agent, project, tools=[reading(agent, project / name) for name in names])
    assert [*map(counts, run.requests)] == [[0] * 5, [0] * 5, [1] * 5, [1] * 5]
    assert soul.forecast.arrival(agent, project).arrives


@pytest.mark.parametrize("agent", CLIENTS)
def test_the_shell_touches_too_and_a_compaction_calls_for_it_again(
    soul, agents, home, project, agent
):
    if agent == "openclaw":
        eager = '{"mode": "default", "keepRecentTokens": 10, "maxActiveTranscriptBytes": 8000}'
        write(
            home / ".openclaw/openclaw.json",
            f'{{"agents": {{"defaults": {{"compaction": {eager}}}}}}}',
        )
    agents.connect(soul, agent, project)
    touch = {
        "tools": [running(agent, f"cat {project}/api/v1/orders.ts")] * 2,
        "extra": ALLOWING.get(agent, []),
    }
    assert agents.run(agent, project, OLD_PROMPT, **touch).last.count(RULES[1]) == 1
    if agent in ("claude", "copilot"):
        agents.run(agent, project, "/compact", resume=True)
    else:
        tools = [running(agent, "true")]
        agents.run(
            agent,
            project,
            "Look around. " * 20,
            resume=True,
            tools=tools,
            options=FULL_CONTEXT,
            extra=touch["extra"],
        )
    run = agents.run(agent, project, "Go on", resume=True, **touch)
    assert [run.text.count(RULES[1]), run.last.count(RULES[1])] == [0, 1]
