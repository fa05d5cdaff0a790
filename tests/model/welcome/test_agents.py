import time

from tests.model.briefing.helpers import write
from tests.support.demo import DAY
from tests.support.logs import ClaudeLog, CodexLog


def suggested(soul):
    return [found.status.agent for found in soul.welcome.survey().agents if found.is_suggested]


def test_agents_in_use_are_suggested_before_any_scan_and_idle_ones_drop_out(soul, home, project):
    ClaudeLog(home, project).turn("Hello there.")
    CodexLog(home, project, start=time.time() - 240 * DAY).turn("Hello there.")  # copied here today
    (home / ".gemini").mkdir()
    assert suggested(soul) == ["claude", "codex"]
    soul.upkeep.scan()
    assert suggested(soul) == ["claude"]


def test_an_agent_just_installed_is_suggested_if_there_is_no_other(soul, home):
    (home / ".gemini").mkdir()
    assert suggested(soul) == ["gemini"]


def test_an_agent_that_cannot_be_connected_holds_up_no_other(soul, home):
    write(home / ".claude/settings.json", "{broken")
    (failure,) = soul.welcome.connect(["claude", "gemini"])
    assert str(failure).startswith("Claude Code was not connected")
    assert soul.connections.status("gemini").wired
