import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import AccessRequest
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectMemory
from soul.model.projects.project import Reference
from tests.support.lines import move, origin_of

RULE = "Never commit unless I ask."


@pytest.fixture
def accept(soul):
    def accept(card, **choices):
        soul.inbox.decisions.accept([replace(Acceptance.as_offered(card), **choices)])

    return accept


def test_undo_gives_back_the_exact_bytes_and_the_card(say, soul, accept, project):
    original = b"\xef\xbb\xbf## Git\r\n* Rebase.\nno final newline"
    (project / "AGENTS.md").write_bytes(original)
    (card,) = say(RULE)
    accept(card, destination=ProjectMemory(project))
    assert f"* {RULE}".encode() in (project / "AGENTS.md").read_bytes()
    assert soul.inbox.pending() == []
    soul.memory.undo()
    assert (project / "AGENTS.md").read_bytes() == original
    assert soul.inbox.pending() == [card]


def test_undo_removes_a_file_that_accepting_created(say, soul, accept, project):
    accept(say(RULE)[0], destination=ProjectMemory(project))
    soul.memory.undo()
    assert not (project / "AGENTS.md").exists()


def test_undo_keeps_what_others_wrote_since(say, soul, accept):
    accept(say(RULE)[0])
    with soul.memory.about_you_file.open("a") as file:
        file.write("- Theirs.\n")
    soul.memory.undo()
    assert soul.memory.about_you_file.read_text() == "- Theirs.\n"


def test_a_failed_write_leaves_the_card_pending(say, soul, accept, project):
    (project / "AGENTS.md").touch(0o444)
    (card,) = say(RULE)
    with pytest.raises(SoulError, match="read-only"):
        accept(card, destination=ProjectMemory(project))
    assert soul.inbox.pending() == [card]


def test_a_card_cannot_be_accepted_twice(say, soul, accept):
    (card,) = say(RULE)
    accept(card)
    with pytest.raises(SoulError, match="accepted already"):
        accept(card, text="Another wording.")
    assert soul.memory.about_you_file.read_text() == f"- {RULE}\n"


def test_a_dismissed_rule_stays_dismissed_until_restored(say, soul):
    soul.inbox.decisions.dismiss(say(RULE))
    assert say("don't commit until I say so", later=True) == []
    soul.inbox.decisions.restore(soul.inbox.dismissed()[0])
    assert [card.times_said for card in soul.inbox.pending()] == [2]


def test_what_memory_says_is_not_offered(say, project):
    (project / "AGENTS.md").write_text("- **Never** commit unless I ask\n")
    assert say(RULE) == []


def test_an_older_log_brings_nothing_back_after_accepting_other_words(say, accept):
    accept(say(RULE)[0], text="Commits wait for my word.")
    assert say(RULE) == []


def test_saying_a_saved_rule_again_is_reported_once(say, soul, accept, clock):
    accept(say(RULE)[0])
    (card,) = say(RULE, later=True)
    assert (card.kind.name, card.repeat.line.text) == ("repeat", RULE)
    clock.advance(minutes=5)
    accept(card)
    assert soul.inbox.pending() == []
    assert soul.memory.about_you_file.read_text() == f"- {RULE}\n"


@pytest.mark.parametrize(("kind", "left"), [(OnlyMe, ""), (ProjectMemory, f"- {RULE}\n")])
def test_a_rule_saved_in_another_project_only_goes_to_about_you_and_a_team_keeps_its_line(
    say, soul, accept, project, blog, kind, left
):
    accept(say(RULE)[0], destination=kind(project))
    (card,) = say(RULE, where=blog, later=True)
    assert card.repeat.is_saved_elsewhere
    accept(card)
    assert soul.memory.about_you_file.read_text() == f"- {RULE}\n"
    assert soul.memory.file_of(kind(project)).read_text() == left


@pytest.mark.parametrize(
    ("replacing", "expected"),
    [
        (True, "- Always use pnpm, never npm.\n"),
        (False, "- Install with `npm install`.\n- Always use pnpm, never npm.\n"),
    ],
)
def test_a_contradiction_replaces_or_keeps_both(say, accept, project, replacing, expected):
    (project / "AGENTS.md").write_text("- Install with `npm install`.\n")
    (card,) = say("Always use pnpm, never npm.")
    assert card.contradicts.text == "Install with `npm install`."
    accept(card, destination=ProjectMemory(project), replace=replacing)
    assert (project / "AGENTS.md").read_text() == expected


def test_several_decisions_are_one_undo(say, soul):
    say(RULE)
    cards = say("Always use tabs.")
    soul.inbox.decisions.accept([Acceptance.as_offered(card) for card in cards])
    assert len(soul.memory.about_you_file.read_text().splitlines()) == 2
    soul.memory.undo()
    assert soul.inbox.pending() == cards


def test_a_saved_line_keeps_its_source_when_it_moves(say, soul, accept, project):
    accept(say(RULE)[0])
    move(soul, RULE, ABOUT_YOU, ProjectMemory(project))
    assert (project / "AGENTS.md").read_text() == f"- {RULE}\n"
    assert soul.memory.about_you_file.read_text() == ""
    assert origin_of(soul, RULE, ProjectMemory(project)).sources[0].agent == "claude"


def test_hidden_characters_are_not_saved(soul, accept):
    soul.inbox.propose("Be brief.\u202e\U000e0041", ABOUT_YOU, "codex")
    accept(soul.inbox.pending()[0])
    assert soul.memory.about_you_file.read_text() == "- Be brief.\n"


def test_an_agent_gets_more_access_only_once_the_person_accepts(soul, accept, project, blog):
    soul.inbox.request_access(project, "claude", AccessRequest((Reference(blog, "style"),)))
    assert soul.memory.projects.get(project).reference_dirs == ()
    soul.memory.projects.add(project)
    accept(soul.inbox.pending()[0])
    assert soul.memory.projects.get(project).reference_dirs == (Reference(blog, "style"),)
    soul.memory.undo()
    assert soul.memory.projects.get(project).reference_dirs == ()


def test_a_moved_line_takes_its_nested_items_along(soul, project):
    path = project / "AGENTS.md"
    path.write_text("1. Money is cents.\n2. Use tabs\n   everywhere.\n   - Except in YAML.\n")
    move(soul, "Use tabs everywhere.", ProjectMemory(project), ABOUT_YOU)
    assert path.read_text() == "1. Money is cents.\n"
    assert soul.memory.about_you_file.read_text() == "- Use tabs everywhere.\n  - Except in YAML.\n"


def test_undo_leaves_a_new_heading_that_holds_other_lines_by_now(soul, project):
    path = project / "AGENTS.md"
    path.write_text("# shop\n## Layout\nProse.\n")
    soul.lines.remember("Be kind.", ProjectMemory(project))
    path.write_text(path.read_text() + "- Mine.\n")
    soul.memory.undo()
    assert path.read_text() == "# shop\n## Layout\nProse.\n\n## Notes\n\n- Mine.\n"


def test_new_words_for_a_repeated_rule_reword_the_saved_line(say, soul, accept):
    accept(say(RULE)[0])
    accept(say(RULE, later=True)[0], text="Ask me before each commit.")
    assert soul.memory.about_you_file.read_text() == "- Ask me before each commit.\n"


def test_dismissing_twice_is_one_step_of_undo(say, soul):
    cards = say(RULE)
    soul.inbox.decisions.dismiss(cards)
    soul.inbox.decisions.dismiss(cards)
    soul.memory.undo()
    assert soul.inbox.pending() == cards


def test_what_claude_md_says_beside_agents_md_is_not_offered(say, project):
    (project / "AGENTS.md").write_text("- Something else.\n")
    (project / "CLAUDE.md").write_text(f"@AGENTS.md\n\n- {RULE}\n")
    assert say(RULE) == []


def test_a_repeat_stays_in_its_layer_and_clears_though_its_log_runs_ahead(
    say, soul, accept, project
):
    accept(say(RULE)[0], destination=ProjectMemory(project))
    (card,) = say(RULE, later=True)
    assert (card.kind.name, card.destination.project) == ("repeat", project)
    accept(card)
    assert soul.inbox.pending() == []
