from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectMemory
from tests.model.briefing.helpers import connect, write
from tests.support.lines import move, origin_of


def test_lines_of_a_global_file_are_offered_once_in_order(soul, home):
    text = (
        "# Mine\n\n@other.md\n\nStyle:\n\n- Answer briefly.\n- 用中文写注释\n\n```\n- code\n```\n"
    )
    write(home / ".claude" / "CLAUDE.md", text)
    soul.inbox.offer_existing()
    cards = soul.inbox.pending()
    assert [(card.kind.name, card.content) for card in cards] == [
        ("import", "Answer briefly."),
        ("import", "用中文写注释"),
    ]
    soul.inbox.decisions.dismiss(cards)
    write(home / ".claude" / "CLAUDE.md", text + "\n- Prefer rg over grep.\n")
    soul.inbox.offer_existing()
    assert [card.content for card in soul.inbox.pending()] == ["Prefer rg over grep."]


def test_souls_own_block_is_never_offered_back(soul, home):
    (home / ".codex").mkdir()
    connect(soul, "codex")
    soul.lines.remember("Answer briefly.", ABOUT_YOU)
    assert "Answer briefly." in (home / ".codex" / "AGENTS.md").read_text()
    soul.memory.about_you_file.unlink()
    soul.inbox.offer_existing()
    assert soul.inbox.pending() == []


def test_an_accepted_line_lands_under_its_own_heading(soul, home):
    write(home / ".claude" / "CLAUDE.md", "# CLAUDE.md\n\n## Python\n- Type every function.\n")
    write(soul.memory.about_you_file, "## Tools\n- Prefer rg.\n")
    soul.inbox.offer_existing()
    soul.inbox.decisions.accept([Acceptance.as_offered(*soul.inbox.pending())])
    saved = soul.memory.about_you_file.read_text()
    assert saved.partition("## Python")[2].strip() == "- Type every function."


def test_the_persons_own_rules_are_the_first_cards(soul, home, say, blog):
    write(home / ".claude" / "CLAUDE.md", "- Answer briefly.\n")
    soul.inbox.offer_existing()
    say("Never commit unless I ask.")
    cards = say("Never commit unless I ask.", where=blog)
    assert [card.content for card in cards] == ["Answer briefly.", "Never commit unless I ask."]


def test_a_line_has_a_note_only_where_soul_saved_it(soul, home, project):
    line = "Use conventional commits."
    (project / "AGENTS.md").write_text(f"- {line}\n")
    soul.lines.remember(line, ABOUT_YOU)
    assert origin_of(soul, line, ABOUT_YOU)
    assert origin_of(soul, line, ProjectMemory(project)) is None
    move(soul, line, ABOUT_YOU, OnlyMe(project))
    soul.memory.projects.add(project)
    moved = project.rename(home / "store")
    soul.memory.projects.locate(project, moved)
    assert origin_of(soul, line, OnlyMe(moved))
