"""Cards and cautions name a conflict only with a line that plainly opposes the rule."""

import pytest

from soul.model.memory.destinations import ProjectMemory
from tests.model.briefing.helpers import write

RULE = "Always use pnpm, never npm."


@pytest.mark.parametrize(
    ("text", "opposes"),
    [
        ("- Published to JSR and npm\n- Tests run on Deno, Node.js and Bun\n", False),
        ("Never:\n- Use npm.\n", False),
        ("## Don'ts\n- Use npm.\n", False),
        ("## Tools\n- Use npm.\n", True),
        ("## Frontend\n- Never use pnpm.\n", True),
    ],
)
def test_a_conflict_is_named_only_where_it_is_plain(soul, say, project, text, opposes):
    write(project / "AGENTS.md", text)
    (card,) = say(RULE)
    cautions = soul.inbox.cautions.about(RULE, ProjectMemory(project))
    assert (card.contradicts is not None) == opposes
    assert [caution.kind for caution in cautions] == ["conflict"] * opposes
