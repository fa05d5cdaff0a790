from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soul.model.base.text import estimate_tokens
from soul.model.history.history import GONE
from soul.model.history.recent import LABEL
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.searching import search

PROMPTS = [
    "请记住麒麟的配置",
    "データベースを更新して",
    "Rename foo-bar in a.py",
    "Port it to C++ soon",
    "Port it to C and bar foo",
    "Run the migrations",
]


@pytest.fixture
def log(home, project):
    return ClaudeLog(home, project)


@pytest.fixture
def catalog(log, history, soul):
    for prompt in PROMPTS:
        log.turn(prompt)
    soul.upkeep.scan()
    return history.catalog


@pytest.mark.parametrize(
    ("query", "number", "marked"),
    [
        ("麒麟", 1, ["麒麟"]),
        ("データベース", 2, ["データベース"]),
        ("foo-bar", 3, ["foo-bar"]),
        ("a.py rename", 3, ["Rename", "a.py"]),
        ("c++", 4, ["C++"]),
        ('"bar foo"', 5, ["bar foo"]),
        ("migr", 6, ["migrations"]),
        ("migratio", 6, ["migrations"]),
        ("migrating", 6, ["migrations"]),
    ],
)
def test_search_finds_and_marks(query, number, marked, catalog):
    [hit] = search(catalog, query)
    assert hit.turn.number == number
    assert [hit.snippet[start:end] for start, end in hit.ranges] == marked


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*'"*()^:-+#\0\ud83d 的_', "AND", "NEAR", "foo"]) | st.text()))
def test_no_query_is_an_error(catalog, pieces):
    assert len(search(catalog, "".join(pieces))) <= len(PROMPTS)
    assert len(catalog.recall(keywords=pieces)) <= 3


def test_search_filters_by_project_and_agent(home, project, catalog, soul):
    CodexLog(home, project).turn("More migrations")
    CodexLog(home, home / "other").turn("Other migrations")
    soul.upkeep.scan()
    counts = [
        len(search(catalog, "migrations", where, agent=agent))
        for where, agent in [(None, None), (project, None), (None, "codex"), (project, "codex")]
    ]
    assert counts == [3, 2, 2, 1]


def test_a_snippet_shows_the_place_in_a_long_reply(log, history, soul):
    log.turn("Why?", "Filler words. " * 100 + "Because of the\nquorum. " + "More. " * 100)
    soul.upkeep.scan()
    [hit] = search(history.catalog, "quorum")
    assert (hit.snippet[0], hit.snippet[-1], hit.snippet[slice(*hit.ranges[0])]) == (
        "…",
        "…",
        "quorum",
    )


def test_recall_puts_turns_with_every_keyword_first(catalog):
    assert [turn.number for turn in catalog.recall(keywords=["port", "soon"])] == [4, 5]
    assert [turn.number for turn in catalog.recall(keywords=["麒麟是怎么配置的"])] == [1]
    assert catalog.recall(keywords=["did we ever run those migrations"])[0].number == 6


def test_recall_by_number_and_id_stays_inside_the_project(home, project, log, catalog, soul):
    other = CodexLog(home, home / "other", start=log.now + 60).turn("elsewhere")
    soul.upkeep.scan()
    [elsewhere] = catalog.recall(numbers=[1])
    assert elsewhere.session == other.session
    assert catalog.recall(numbers=[1], session=log.session)[0].prompt == PROMPTS[0]
    assert catalog.recall(project, ids=[elsewhere.id], session=other.session, numbers=[1]) == []


def test_sessions_are_listed_with_their_first_request(home, project, log, catalog, soul):
    CodexLog(home, project, start=log.now + 60).turn("Later work")
    soul.upkeep.scan()
    listed = [(s.agent, s.title, s.turns) for s in catalog.sessions(project)]
    assert listed == [("codex", "Later work", 1), ("claude", PROMPTS[0], 6)]


@pytest.mark.parametrize("Log", [ClaudeLog, CodexLog])
def test_tool_output_comes_from_the_log_while_it_lasts(Log, home, project, history, soul):
    log = Log(home, project).turn("first", runs=["ls"])
    log.prompt("second").run("env", "DB_PASSWORD=opensesame").reply("Done.")
    soul.upkeep.scan()
    turn = history.catalog.turns()[0]
    assert history.full_context(turn, with_output=True).endswith("env:\nDB_PASSWORD=[redacted]")
    assert history.full_context(turn) == "User: second\n\nAgent: Done.\n\nCommands:\n- env"
    log.path.unlink()
    assert history.tool_output(turn.id) is None
    assert history.full_context(turn).endswith(GONE)


def test_a_summary_says_what_was_asked_and_what_came_of_it(log, project, history, soul):
    log.prompt("Fix the cart.\n```\ntraceback\n```").write(project / "src" / "cart.py")
    log.run("pytest", "1 failed", failed=True).run('git add . && git commit -m "Round once"')
    log.todos({"Fix": "completed", "Release": "pending"}).reply("## Result\n\n**Fixed** rounding.")
    soul.upkeep.scan()
    [turn] = history.recent(project)
    assert turn.summary == "Fix the cart. → Fixed rounding."
    assert turn.insights == (
        f"Changed: {Path('src/cart.py')}",
        "Ran git commit: Round once",
        "Hit an error: pytest",
        "Still to do: Release",
    )


@pytest.mark.parametrize("word", ["lengthy ", "很长的句子", "x"])
def test_a_summary_is_short_however_long_the_turn(word, log, project, history, soul):
    text = word * 5000
    log.prompt(text).write(text).run(text, text, failed=True).todos({text: "pending"}).reply(text)
    soul.upkeep.scan()
    assert estimate_tokens(history.recent(project)[0].entry) <= 200


def test_recent_text_keeps_the_newest_turns_within_the_budget(recent_turns, catalog):
    text = recent_turns(budget=60)
    assert estimate_tokens(text) <= 60
    assert [line[:8] for line in text.splitlines()] == [LABEL[:8], "[Turn 5]", "[Turn 6]"]
    assert catalog.turns()[0].id in text
    assert recent_turns(budget=0) == ""


def test_recent_text_is_the_sessions_own_when_it_has_turns(
    home, project, log, recent_turns, catalog, soul
):
    CodexLog(home, project, start=log.now + 60).turn("Later work")
    soul.upkeep.scan()
    assert "Later work" not in recent_turns(session=log.session, budget=600)
    assert "Later work" in recent_turns(session="brand-new", budget=600)


def test_a_models_summary_is_searchable_and_survives_a_rescan(log, history, catalog, soul):
    turn = catalog.turns()[0]
    assert history.rewrite_summary(turn.id, "Upgraded the schema.", ["password=opensesame"])
    log.path.touch()
    log.turn("next")
    soul.upkeep.scan()
    [hit] = search(catalog, "schema")
    assert (hit.turn.id, hit.turn.insights) == (turn.id, ("password=[redacted]",))
    assert not history.rewrite_summary("unknown", "Nothing.")


def test_souls_own_turns_are_searchable_but_never_typed_or_recent(project, history):
    for _ in range(2):
        turn = history.add_own_turn("r1", project, task="Tidy up", replies=["Merged two cards."])
    assert (turn.agent, turn.number, turn.prompt) == ("soul", 2, "")
    assert len(search(history.catalog, "cards")) == 2
    assert (history.recent(project), len(history.queue)) == ([], 0)
