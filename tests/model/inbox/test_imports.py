from soul.model.memory.destinations import ABOUT_YOU
from tests.model.briefing.helpers import connect, write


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
    soul.inbox.decisions.remember("Answer briefly.", ABOUT_YOU)
    assert "Answer briefly." in (home / ".codex" / "AGENTS.md").read_text()
    soul.memory.about_you_file.unlink()
    soul.inbox.offer_existing()
    assert soul.inbox.pending() == []
