"""The command that hands work to another agent gives it its first prompt."""

import pytest

from soul.model.agents.registry import SPECS

pytestmark = pytest.mark.real_agents
# Claude Code and Codex take it without an option, and their terminals do not start in the rig.
STARTED = [agent for agent, spec in SPECS.items() if spec.prompt_arguments]


@pytest.mark.parametrize("agent", STARTED)
def test_a_first_prompt_reaches_the_model(agents, project, agent):
    agents.run(agent, project)  # past its first start
    words = [*SPECS[agent].prompt_arguments, "Carry on, please."]
    with agents.terminal(agent, project, extra=words) as terminal:
        terminal.wait_until(lambda: "Carry on, please." in "".join(agents.requests()), 40)
