from datetime import datetime

import pytest

from tests.support.logs import ClaudeLog


@pytest.mark.parametrize(
    ("when", "month"),
    [
        ("in March", 3),
        ("on 4 March 2025", 3),
        ("on June 3rd", 6),
        ("2025-06", 6),
        ("2025年3月4日", 3),
    ],
)
def test_a_date_in_a_question_chooses_between_sessions(soul, home, project, when, month):
    for said_in in (3, 6, 9):
        start = datetime(2025, said_in, 4, 12).timestamp()
        ClaudeLog(home, project, start=start).turn("why is the queue worker slow?")
    soul.upkeep.scan()
    found = soul.history.catalog.recall(project, keywords=[f"why was the queue slow {when}"])
    assert datetime.fromtimestamp(found[0].started).month == month


def test_a_date_alone_is_searched_for_as_text(soul, home, project):
    ClaudeLog(home, project).turn("the freeze starts 2025-06-03").turn("fix the cart")
    soul.upkeep.scan()
    (found,) = soul.history.catalog.recall(project, keywords=["2025-06-03"])
    assert "freeze" in found.prompt
