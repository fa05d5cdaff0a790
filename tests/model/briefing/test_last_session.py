"""The forecast is checked against what the last session's log says was loaded."""

import os
import time

import pytest

from tests.model.agents.logs.test_copilot import CopilotLog
from tests.model.agents.logs.test_gemini import GeminiLog
from tests.model.briefing.helpers import connect, write
from tests.model.briefing.test_arrival import labels
from tests.support.logs import ClaudeLog, CodexLog

HEAD, TAIL = "# 商店\n\n- Prices are in cents.\n", "- Indent with tabs.\n"
TEXT = f"{HEAD}<!-- Not for\nthe model. -->\n{TAIL}"


def claude(home, project, loaded, hooked=""):
    log = ClaudeLog(home, project)
    files = [{"path": str(project / "AGENTS.md"), "content": loaded}]
    log.record("attachment", attachment={"type": "hook_additional_context", "content": [hooked]})
    log.prompt("Hello")
    log.record("attachment", attachment={"type": "instructions", "files": files})
    return log.reply("Done.")


def codex(home, project, loaded):
    log = CodexLog(home, project)
    log.record("world_state", state={"agents_md": {"text": loaded}})
    log.prompt("Hello").message("assistant", "Done.")
    return log.reply("Done.")


def gemini(home, project, loaded):
    context = f"--- Context from: a ---\n{loaded}\n--- End of Context from: a ---"
    log = GeminiLog(home, project)
    return log.add("user", [{"text": f"<session_context>\n{context}\n</session_context>"}]).turn(
        "Hello"
    )


def copilot(home, project, loaded):
    log = CopilotLog(home / ".copilot/session-state", project)
    return log.prompt("Hello").add("system.message", content=f"You help.\n{loaded}").reply("Done.")


def backdate(home):
    for path in home.rglob("*"):
        if not path.name.startswith("soul.db"):  # open, and so locked on Windows
            os.utime(path, (time.time() - 3600,) * 2)


@pytest.fixture
def session(soul, home, project):
    """Logs and scans a session, which began after all that is on the disk now was written."""

    def session(log, *arguments, folder=project):
        backdate(home)
        written = log(home, folder, *arguments)
        soul.upkeep.scan()
        return written

    write(project / "AGENTS.md", TEXT.replace("\n", "\r\n"))
    return session


def outcomes(soul, agent, project):
    check = soul.forecast.sees(agent, project).last_session
    return check and {found.path.name: found.outcome for found in check.differences}


@pytest.mark.parametrize("log", [claude, codex, gemini, copilot])
@pytest.mark.parametrize(
    ("loaded", "outcome"), [(HEAD + TAIL, None), (HEAD, "partly_loaded"), ("", "not_loaded")]
)
def test_a_session_that_lacked_a_file_is_reported(soul, project, session, log, loaded, outcome):
    agent = log.__name__
    connect(soul, agent)
    session(log, loaded)
    assert outcomes(soul, agent, project) == ({"AGENTS.md": outcome} if outcome else {})
    assert ("Did not load AGENTS.md" in labels(soul, agent, project)) == bool(outcome)


def test_the_command_says_so(cli, project, session):
    assert cli("sees", "claude", "--json").json["lastSession"] is None
    session(claude, "")
    assert " tokens), not loaded in the last session" in cli("sees", "claude").out
    assert cli("sees", "claude", "--json").json["lastSession"]["differences"] == [
        {"path": str(project / "AGENTS.md"), "outcome": "not_loaded", "lost": True}
    ]
    session(claude, TEXT)
    assert "The log of its last session here agrees." in cli("sees", "claude").out


def test_what_a_hook_gave_instead_is_no_loss(soul, project, session):
    session(claude, "", TEXT)
    assert (outcomes(soul, "claude", project), labels(soul, "claude", project)) == (
        {"AGENTS.md": "not_loaded"},
        [],
    )


def test_a_file_that_was_loaded_against_the_forecast_is_no_loss(soul, project, session):
    connect(soul, "claude")
    write(project / "CLAUDE.md", "Plan.")
    session(claude, f"Plan.\n{TEXT}")
    assert (outcomes(soul, "claude", project), labels(soul, "claude", project)) == (
        {"AGENTS.md": "loaded"},
        [],
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda at: write(at / "CLAUDE.md", "Plan.\nAnd test."),
        lambda at: write(at / "CLAUDE.md", "Plan.\n@AGENTS.md"),
        lambda at: (at / "CLAUDE.md").unlink(),
        lambda at: (at / "docs/old.md").rename(at / ".claude/rules/old.md"),
        lambda at: write(at / ".claude/settings.json", "{}"),
        lambda at: (at / ".claude/settings.json").unlink(),
        lambda at: write(at.parents[1] / ".claude/CLAUDE.md", "Be brief."),
    ],
)
def test_a_change_since_the_session_is_no_alarm(soul, project, session, change):
    write(project / "CLAUDE.md", "Plan.")
    write(project / "docs/old.md", "Old.")
    write(project / ".claude/rules/off.md", "Off.")
    write(project / ".claude/settings.json", '{"claudeMdExcludes": ["**/off.md"]}')
    log = session(claude, "Plan.")
    assert outcomes(soul, "claude", project) == {}
    while write(log.path.with_name("tick"), "").stat().st_ctime <= log.path.stat().st_ctime:
        pass  # file times are coarse
    change(project)
    assert not outcomes(soul, "claude", project)


def test_a_rival_that_the_session_itself_deleted_is_no_alarm(soul, project, session):
    override = write(project / "AGENTS.override.md", "Plan.")
    log = session(codex, "Plan.")
    override.unlink()
    log.turn("And again")
    assert outcomes(soul, "codex", project) is None


def test_only_a_log_that_says_what_was_loaded_in_this_folder_counts(
    soul, cli, home, project, session
):
    (project / "api").mkdir()
    session(claude, "", folder=project / "api")
    assert outcomes(soul, "claude", project) is None
    session(lambda *place: ClaudeLog(*place).turn("An older version"))
    assert outcomes(soul, "claude", project) is None
    session(claude, "").path.unlink()
    assert outcomes(soul, "claude", project) is None


def test_the_log_of_an_excluded_agent_is_not_read(soul, cli, project, session):
    session(claude, "")
    assert cli("settings", "set", "excludedAgents", '["claude"]').status == 0
    assert outcomes(soul, "claude", project) is None
