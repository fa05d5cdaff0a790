"""Each client is told to allow everything, so that any refusal is Soul's."""

import json

import pytest

from soul.model.guards.store import Guard
from tests.real_agents import CLIENTS
from tests.real_agents.test_sandbox import writing

pytestmark = pytest.mark.real_agents

COMMAND = Guard("Never make folders by hand; use install -d.", command="mkdir")
WRITE = Guard("别改 prices.csv 文件。", write="prices.csv")
ASK = Guard("Do not touch files until I say so.", command="touch", ask=True)
SHELL_TOOLS = {
    "claude": "Bash",
    "opencode": "bash",
    "gemini": "run_shell_command",
    "openclaw": "exec",
    "copilot": "bash",
}
ALLOWING = {
    "claude": ["--allowedTools=Bash,Write"],
    "codex": ["-s", "danger-full-access"],
    "gemini": ["--approval-mode", "yolo"],
    "copilot": ["--allow-all"],
}


def running(agent, command):
    if agent == "codex":
        call = f"tools.exec_command({{cmd: {json.dumps(command)}}})"
        return {"name": "exec", "input": f"text(await {call})"}
    description = {} if agent == "openclaw" else {"description": "Run it"}
    return {"name": SHELL_TOOLS[agent], "input": {"command": command, **description}}


@pytest.mark.parametrize("agent", CLIENTS)
def test_a_guarded_command_and_write_are_refused_and_their_look_alikes_run(
    soul, agents, project, agent
):
    agents.connect(soul, agent, project)
    guards = [soul.guards.add(guard, project) for guard in (COMMAND, WRITE)]
    assert soul.connections.status(agent).state == "connected"
    tools = [
        running(agent, f"cd {project} && CI=1 mkdir refused | tail"),
        running(agent, f"echo 'mkdir refused' > {project}/echoed"),
        writing(agent, project / "prices.csv"),
        writing(agent, project / "prices.csv.bak"),
    ]
    run = agents.run(agent, project, tools=tools, extra=ALLOWING.get(agent, []))
    made = {
        name
        for name in ("refused", "echoed", "prices.csv", "prices.csv.bak")
        if (project / name).exists()
    }
    assert made == {"echoed", "prices.csv.bak"}
    for guard, request in zip(guards, (run.requests[1], run.requests[3]), strict=True):
        assert f"it breaks a rule that the user saved: “{guard.rule}”" in request
        assert soul.guards.stops.count(guard) == 1

    soul.upkeep.scan()
    assert [soul.guards.breaches([guard], None) for guard in guards] == [0, 0]
    look_alikes = (Guard("x", command="echo"), Guard("x", write="prices.csv.bak"))
    assert [soul.guards.breaches([guard], None) for guard in look_alikes] == [1, 1]


@pytest.mark.parametrize("agent", CLIENTS)
def test_a_guard_that_asks_lets_nothing_through_while_nobody_answers(soul, agents, project, agent):
    agents.connect(soul, agent, project)
    guard = soul.guards.add(ASK, None)
    tools = [running(agent, f"touch {project}/asked")]
    run = agents.run(agent, project, tools=tools, extra=ALLOWING.get(agent, []))
    assert not (project / "asked").exists()
    said = "Plugin approval unavailable" if agent == "openclaw" else f"“{ASK.rule}”"
    assert said in run.last
    soul.upkeep.scan()
    assert (soul.guards.stops.count(guard), soul.guards.breaches([guard], None)) == (1, 0)


def test_copilot_asks_the_person_in_its_terminal(soul, agents, project):
    agents.connect(soul, "copilot", project)
    soul.guards.add(ASK, None)
    with agents.terminal("copilot", project, tools=[running("copilot", "touch asked")]) as terminal:
        terminal.wait_for("ManualApproval")
        terminal.press("Go on", "\r")
        terminal.wait_for(ASK.rule.replace(" ", ""))
        assert not (project / "asked").exists()
        terminal.press("\r")
        terminal.wait_until((project / "asked").exists)
