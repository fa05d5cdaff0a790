import pytest

from soul.model.agents.registry import AGENT_IDS
from tests.model.briefing.helpers import connect, write

pytestmark = pytest.mark.real_agents

ABOUT_YOU = "I read diffs before prose. 提交信息用中文。"
RULE = "Never push on a Friday."


@pytest.fixture(autouse=True)
def _memory(soul):
    write(soul.memory.about_you_file, ABOUT_YOU)
    write(soul.memory.rules_file, RULE)


@pytest.mark.parametrize("agent", AGENT_IDS)
def test_about_you_arrives_once_with_no_further_step(soul, agents, project, agent):
    connect(soul, agent)
    run = agents.run(agent, project)
    assert run.count(f"<system_memory>\n{ABOUT_YOU}\n</system_memory>") == 1
    assert (run.count(ABOUT_YOU), run.count(RULE)) == (1, 1)


def test_a_trusted_codex_hook_does_not_repeat_it(soul, agents, project):
    assert connect(soul, "codex").state == "needs_trust"
    agents.trust_codex(project)
    assert soul.briefing.status("codex").state == "connected"
    assert agents.run("codex", project).count(ABOUT_YOU) == 1
    assert soul.briefing.status("codex").last_delivery


def test_codex_gets_it_beside_an_override(soul, agents, home, project):
    write(home / ".codex/AGENTS.override.md", "Answer tersely.\n")
    connect(soul, "codex")
    run = agents.run("codex", project)
    assert (run.count(ABOUT_YOU), run.count("Answer tersely.")) == (1, 1)
