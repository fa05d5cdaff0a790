import pytest

from soul.model.base.messages import SoulError
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import (
    RULES,
    ProjectFile,
    ProjectMemory,
    destination_at,
    destinations_for,
)
from tests.model.briefing.helpers import write
from tests.support.notes import add_note

RULE = "Never commit unless I ask."


def test_each_destination_is_listed_labelled_resolved_and_stored(soul, project):
    (project / "CLAUDE.md").touch()
    places, listed = soul.memory.places, destinations_for(project)
    assert [(str(d.label(places)), d.file(places).name, d.layer) for d in listed] == [
        ("About You", "system.md", "system"),
        ("Rules", "rules.md", "system"),
        ("shop", "CLAUDE.md", "project"),
        ("shop · Only me", soul.memory.projects.private_file(project).name, "project"),
    ]
    listed.append(ProjectFile(project, "packages/接口/AGENTS.md"))
    assert [destination_at(destination.key) for destination in listed] == listed
    with pytest.raises(SoulError, match="not a place"):
        destination_at("elsewhere:/srv")


def test_the_commands_save_to_the_rules(say, soul, cli):
    (card,) = say(RULE)
    assert cli("accept", card.id, "--rules", "--json").json["file"] == str(
        soul.memory.file_of(RULES)
    )
    cli("remember", "Never push.", "--rules")
    assert soul.memory.file_of(RULES).read_text() == f"- {RULE}\n- Never push.\n"
    assert not soul.memory.about_you_file.exists()


def test_a_chosen_place_outlasts_a_restart_and_later_sightings(say, soul, cli, project, blog):
    (card,) = say(RULE)
    soul.inbox.place(card.id, ProjectMemory(project), "Git")
    say(RULE, where=blog)
    cli("accept", card.id)
    assert (project / "AGENTS.md").read_text() == f"## Git\n\n- {RULE}\n"


def test_a_rule_at_odds_with_the_rules_replaces_the_line_there(say, soul):
    write(soul.memory.file_of(RULES), "- Always use npm.\n")
    (card,) = say("Always use pnpm, never npm.")
    soul.inbox.decisions.accept([Acceptance(card, card.content, card.destination, replace=True)])
    assert soul.memory.file_of(RULES).read_text() == "- Always use pnpm, never npm.\n"


@pytest.mark.parametrize("first_is_accepted", [False, True])
@pytest.mark.parametrize("second_agent", ["codex", "claude"])
def test_a_line_proposed_for_two_projects_gives_each_a_card(
    first_is_accepted, second_agent, soul, project, blog
):
    first = soul.inbox.propose("Money is integer cents.", ProjectMemory(project), "codex")
    if first_is_accepted:
        soul.inbox.decisions.accept([Acceptance.as_offered(soul.inbox.get(first))])
    for wording in ("Money is integer cents.", "money is integer cents"):
        soul.inbox.propose(wording, ProjectMemory(blog), second_agent)
    assert [card.destination for card in soul.inbox.pending(blog)] == [ProjectMemory(blog)]
    assert len(soul.inbox.pending()) == (1 if first_is_accepted else 2)


def test_a_line_in_two_projects_notes_is_offered_for_each(soul, home, project, blog):
    for root in (project, blog):
        soul.memory.projects.add(root)
        add_note(home, root, "money", "Money is cents.")
    soul.upkeep.catch_up()
    assert {card.destination.project for card in soul.inbox.pending()} == {project, blog}


def test_a_dismissed_line_is_not_proposed_for_another_project(soul, project, blog):
    soul.inbox.propose("Money is integer cents.", ProjectMemory(project), "codex")
    soul.inbox.decisions.dismiss(soul.inbox.pending())
    soul.inbox.propose("Money is integer cents.", ProjectMemory(blog), "codex")
    assert soul.inbox.pending() == []
