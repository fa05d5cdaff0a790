"""Moving, replacing and importing a line never turns it into its opposite."""

from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from tests.model.briefing.helpers import read, write
from tests.support.lines import move


def test_a_moved_line_takes_its_lead_in_along(soul, project):
    write(project / "AGENTS.md", "Never:\n\n- Amend.\n- Rebase.\n")
    move(soul, "Rebase.", ProjectMemory(project), ABOUT_YOU)
    assert read(soul.memory.about_you_file) == "Never:\n\n- Rebase.\n"
    assert read(project / "AGENTS.md") == "Never:\n\n- Amend.\n"


def test_a_replacement_leaves_a_heading_that_would_reverse_it(soul, say, cli):
    write(soul.memory.about_you_file, "## Don'ts\n- Never use pnpm.\n- Amend.\n")
    (card,) = say("Always use pnpm, never npm.")
    assert cli("accept", card.id, "--replace", "--text", "Use pnpm.").status == 0
    assert read(soul.memory.about_you_file) == "## Don'ts\n- Amend.\n\n## Notes\n\n- Use pnpm.\n"


def test_an_imported_item_is_offered_with_its_lead_in(soul, home):
    write(home / ".claude/CLAUDE.md", "Never:\n\n- Commit to main.\n")
    soul.inbox.offer_existing()
    assert [card.content for card in soul.inbox.pending()] == ["Never: Commit to main."]
