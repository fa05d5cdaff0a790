"""Real clients start and complete reviews, with nobody to approve, while the window looks on."""

import pytest

from soul.model.agents.registry import SPECS, agent_name
from tests.gui.driving import wait_for_cards
from tests.model.briefing.helpers import connect
from tests.real_agents import CLIENTS
from tests.real_agents.test_tools import soul_tool
from tests.support.logs import ClaudeLog

pytestmark = [pytest.mark.real_agents, pytest.mark.parametrize("agent", CLIENTS)]

ENGLISH, CHINESE = 'see to the "next" ticket ' * 5, "请处理下一个工单" * 6


def pieces(agent, filler, share=1.0):
    """Marked texts that fill one of the agent's batches to the brim, and part of a second."""
    count = int(SPECS[agent].result_cap.limit * share / len(filler.encode()))
    return [f"{filler} mark-{n}-end" for n in range(1, count + 1)]


def review(agents, agent, project, tidy, **answer):
    tools = [
        soul_tool(agent, "review_start", tidy=tidy),
        soul_tool(agent, "review_next"),
        soul_tool(agent, "review_submit", batch=1, **answer),
        soul_tool(agent, "review_next"),
        soul_tool(agent, "review_submit", batch=2),
    ]
    return agents.run(agent, project, "Review this project with Soul.", tools=tools)


def missing(texts, run):
    return [mark for mark in (text.split()[-1] for text in texts) if mark not in run.last]


@pytest.mark.parametrize("filler", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_full_batches_of_messages_arrive_uncut(
    qtbot, launch, agents, soul, home, project, agent, filler
):
    log, texts = ClaudeLog(home, project), pieces(agent, filler, 0.8)
    for text in texts:
        log.turn(text)
    soul.upkeep.scan()
    connect(soul, agent)
    window = launch().window
    # Some clients have logged the request by then, which makes that the first message.
    quotes = [{"n": n, "text": texts[0]} for n in (1, 2)]
    rule = {"rule": "Prices are in pence.", "sure": True, "quotes": quotes}

    run = review(agents, agent, project, False, rules=[rule])

    assert missing(texts, run) == []
    assert soul.review.status().state == "done"
    (card,) = wait_for_cards(qtbot, window.inbox.cards, 1)
    assert card.content == rule["rule"]
    assert str(card.reason) == f"Worded by {agent_name(agent)} in a review"


def test_memory_is_tidied(qtbot, launch, agents, soul, project, agent):
    texts = pieces(agent, ENGLISH)
    # A file that no client loads at the start, so that the marks can only come from Soul.
    (project / "db").mkdir()
    (project / "db" / "AGENTS.md").write_text("".join(f"- {text}\n" for text in texts))
    connect(soul, agent)
    window = launch().window
    place = {"file": "db/AGENTS.md", "first": 2, "last": 2, "old": f"- {texts[1]}"}
    edit = {"action": "remove", "reason": "It says nothing.", "places": [place]}

    run = review(agents, agent, project, True, edits=[edit])

    assert missing(texts, run) == []
    assert soul.review.status().state == "done"
    (card,) = wait_for_cards(qtbot, window.inbox.cards, 1)
    assert (card.content, card.kind.reviewer) == (edit["reason"], agent_name(agent))
