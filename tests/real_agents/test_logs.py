"""What Soul reads in the log of a session that a person has typed."""

import json
import shlex

import pytest

from soul.model.history.history import resume_command
from tests.model.briefing.helpers import write
from tests.model.briefing.switches import add_files
from tests.real_agents.test_sandbox import writing

pytestmark = pytest.mark.real_agents


def shell(command):
    return {"name": "bash", "input": {"command": command, "description": "Run"}}


def has_answered(soul, prompt):
    soul.upkeep.scan()
    return any(turn.finished and prompt in turn.prompt for turn in soul.history.catalog.turns())


def test_copilot_in_its_terminal(soul, agents, project):
    write(project / "SESSION_STATE.md", "Never read this as typed.")
    agents.connect(soul, "copilot", project)
    tools = [shell("touch a"), shell("ls missing"), writing("copilot", project / "new.md")]
    with agents.terminal("copilot", project, tools=tools) as terminal:
        terminal.wait_for("ManualApproval")
        terminal.press("Tidy up. 用中文", "\r")
        terminal.wait_for("Doyouwanttorun")
        terminal.press("3", "Never touch that.", "\r")
        terminal.wait_for("Doyouwanttocreate")
        terminal.press("\r")
        terminal.wait_until(lambda: has_answered(soul, "Tidy up."))
    (turn,) = soul.history.catalog.turns()
    assert (turn.prompt, turn.headless) == ("Tidy up. 用中文\n\nNever touch that.", False)
    assert turn.files_written == (str(project / "new.md"),)
    assert turn.commands == ("touch a", "ls missing")
    assert [failure.partition(":")[0] for failure in turn.failures] == ["ls missing"]

    agents.run("copilot", project, "A later session")
    extra = shlex.split(resume_command(turn).partition("&& copilot ")[2])
    agents.run("copilot", project, "Go on", extra=extra)
    soul.upkeep.scan()
    latest = soul.history.catalog.turns()[0]
    assert (latest.prompt, latest.session, latest.headless) == ("Go on", turn.session, True)


def stop_hook(agent, home, project):
    """Set up a hook that sends the agent back to work once."""
    reply = json.dumps({"decision": "block", "reason": "Always run the tests first."})
    command = f"test -e {home}/once || {{ touch {home}/once; echo '{reply}'; }}"
    gemini = {"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": command}]}]}}
    copilot = {"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": command}]}}
    files = {"~/.gemini/settings.json": gemini, "~/.copilot/hooks/stop.json": copilot}
    add_files({name: value for name, value in files.items() if agent in name}, home, project)


LISTING = {"name": "list_directory", "input": {"dir_path": "."}}


@pytest.mark.parametrize(
    ("agent", "tools"), [("copilot", []), ("gemini", []), ("gemini", [LISTING])]
)
def test_a_stop_hooks_reason_is_not_the_persons(soul, agents, home, project, agent, tools):
    stop_hook(agent, home, project)
    assert "run the tests first" in agents.run(agent, project, "Tidy up", tools=tools).last
    agents.run(agent, project, "Go on", resume=True)
    soul.upkeep.scan()
    assert [turn.prompt for turn in soul.history.catalog.turns() if turn.prompt] == [
        "Go on",
        "Tidy up",
    ]
    assert soul.inbox.pending() == []


@pytest.mark.parametrize("tools", [[], [LISTING]])
def test_a_stop_hook_in_geminis_terminal(soul, agents, home, project, tools):
    stop_hook("gemini", home, project)
    with agents.terminal("gemini", project, tools=tools) as terminal:
        terminal.wait_for("Typeyourmessage")
        terminal.press("Tidy up", "\r")
        terminal.wait_until(lambda: "run the tests first" in "".join(agents.requests()))
        terminal.press("Go on", "\r")
        terminal.wait_until(lambda: has_answered(soul, "Go on"))
    assert [turn.prompt for turn in soul.history.catalog.turns()] == ["Go on", "Tidy up"]


@pytest.mark.parametrize("sandbox", ["danger-full-access", "read-only"])
def test_codex_changed_only_what_it_was_let(soul, cli, agents, project, sandbox):
    cli("guard", "add", "--rule", "Leave db alone.", "--write", "db")
    agents.connect(soul, "codex", project)
    patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {}\n+1\n*** End Patch\nEOF"
    tools = [
        {"name": "exec_command", "input": {"cmd": patch.format(name)}} for name in ("db/a", "b")
    ]
    options = ["--model", "gpt-5.5"]
    agents.run("codex", project, tools=tools, options=options, extra=["--sandbox", sandbox])
    soul.upkeep.scan()
    (turn,) = soul.history.catalog.turns()
    written = [str(path) for path in (project / "db/a", project / "b") if path.exists()]
    assert list(turn.files_written) == written == [str(project / "b")] * (sandbox != "read-only")
