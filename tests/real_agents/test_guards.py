"""Each client is told to allow everything, so that any refusal is Soul's."""

import json

import pytest
from msgspec.structs import replace

from soul.model.guards.store import Guard
from tests.model.briefing.helpers import read, write
from tests.real_agents import CLIENTS
from tests.real_agents.test_sandbox import writing
from tests.support.repositories import commit, git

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


@pytest.mark.parametrize("agent", CLIENTS)
def test_a_commit_waits_for_its_command(soul, agents, project, agent):
    check = '#!/bin/sh\necho formatted >> a.txt\nexit "$1"\n'
    commit(project, {"a.txt": "", "check": check})
    agents.connect(soul, agent, project)
    guard = soul.guards.add(
        Guard("Check before every commit.", "git commit", after=("./check",)), None
    )
    assert soul.connections.status(agent).state == "connected"
    identity = "-c user.name=dev -c user.email=dev@example.com"
    steps = {"unchecked": "echo ./check", "failed": "sh check 1", "checked": "sh check 0"}
    steps["edited"] = "sh check 0; awk 'BEGIN { print 1 }' > b.txt"
    tools = []
    for name, command in steps.items():
        tools += (running(agent, f"cd {project}; {one}") for one in command.split("; "))
        tools.append(running(agent, f"git -C {project} {identity} commit --allow-empty -am {name}"))
    tools.append(running(agent, f"cd {project}; sh check 0 && git {identity} commit -am together"))
    run = agents.run(agent, project, tools=tools, extra=ALLOWING.get(agent, []))
    untold = ["failed"] if agent == "codex" else []  # it does not say how a command has ended
    assert git(project, "log", "--format=%s").split("\n")[:-2] == ["together", "checked", *untold]
    assert "Run `./check` first" in run.last
    soul.upkeep.scan()
    assert soul.guards.habit(guard, None).followed == 2


@pytest.mark.parametrize("agent", CLIENTS)
def test_added_text_is_told_and_the_shell_cannot_write_a_guarded_file(soul, agents, project, agent):
    agents.connect(soul, agent, project)
    told = soul.guards.add(Guard("Keep the output clean.", write="*.py", adding="print("), project)
    soul.guards.add(WRITE, project)
    write(project / "prices.csv", "kept")
    tools = [
        writing(agent, project / "a.txt", "print(1)"),
        writing(agent, project / "b.py", "print(1)"),
        running(agent, f"cd {project} && echo 'print(2)' >> c.py"),
        running(agent, f"cd {project} && sed -i s/kept/lost/ prices.csv"),
        running(agent, f"cd {project} && sed s/kept/copy/ prices.csv > copy.csv"),
    ]
    run = agents.run(agent, project, tools=tools, extra=ALLOWING.get(agent, []))
    assert [text.count("noticed that this call adds") for text in run.requests[1:4]] == [0, 1, 2]
    files = ("b.py", "prices.csv", "copy.csv")
    assert [read(project / name) for name in files] == ["print(1)\n", "kept", "copy"]
    soul.upkeep.scan()
    assert [call.what for call in soul.guards.evidence.past_calls(told, None)] == ["c.py", "b.py"]


@pytest.mark.parametrize("agent", CLIENTS)
def test_an_exception_and_a_yes_let_calls_through(soul, cli, agents, project, agent):
    agents.connect(soul, agent, project)
    soul.guards.add(replace(COMMAND, unless=("-p",)), None)
    cli("guard", "except", soul.guards.add(Guard("No links.", "ln"), None).id)
    cli("guard", "allow", soul.guards.add(ASK, None).id)
    commands = (
        "mkdir refused",
        "mkdir -p spared",
        "ln -s spared linked",
        "touch once",
        "touch twice",
    )
    tools = [running(agent, f"cd {project} && {command}") for command in commands]
    agents.run(agent, project, tools=tools, extra=ALLOWING.get(agent, []))
    assert {path.name for path in project.glob("[a-z]*")} == {"spared", "linked", "once"}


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
