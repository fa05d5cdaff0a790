"""A review as an agent does it."""

import json

import pytest
from msgspec.structs import replace

from soul.model.agents.registry import SPECS
from soul.model.base.text import estimate_tokens
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectMemory
from soul.model.review.messages import REQUEST, Scope, compact
from tests.mcp.conftest import ToolError
from tests.support.logs import ClaudeLog
from tests.support.notes import add_note

SECRET = "ghp_" + "a1B2" * 9


def rule(line, n, text, **rest):
    return {"rule": line, "sure": True, "quotes": [{"n": n, "text": text}], **rest}


def texts(batch):
    return [message["text"] for message in batch["messages"]]


def cards(soul):
    return [(card.content, card.tier) for card in soul.inbox.pending()]


def exclude(soul, project):
    soul.memory.projects.update(project, lambda now: replace(now, watched=False))


@pytest.fixture
def begin(soul, call):
    def begin(*scope, **options):
        soul.review.start(Scope(*scope), **options)
        return call("review_next")

    return begin


@pytest.fixture
def many(soul, home, project):
    def many(count, text):
        log = ClaudeLog(home, project)
        for number in range(count):
            log.turn(f"{number} {text}")
        soul.upkeep.scan()

    return many


@pytest.mark.parametrize("closing", ["never opened", "stopped", "left for a day"])
def test_text_is_given_only_while_a_review_is_open(closing, soul, say, call, begin, clock):
    say("The tea is late")
    if closing != "never opened":
        assert texts(begin()) == ["The tea is late"]
        soul.review.stop() if closing == "stopped" else clock.advance(hours=25)
    assert call("review_next")["messages"] == []
    with pytest.raises(ToolError, match="No review is open"):
        call("review_submit", batch=1, rules=[])


def test_only_masked_typed_text_of_the_scope_is_given(say, begin, project, blog):
    say(f"Deploy with {SECRET}", reply="The kettle is on.")
    say("Sent by a script", headless=True)
    say(str(REQUEST))
    say("Always write posts in Polish.", where=blog)
    batch = begin(project)
    assert texts(batch) == ["Deploy with [redacted]"]
    assert ("Polish" in json.dumps(batch), "kettle" in json.dumps(batch)) == (False, False)


@pytest.mark.parametrize("how", ["project", "agent", "forget"])
def test_what_is_excluded_during_a_review_is_not_given(how, soul, say, call, begin, blog):
    say("Always write posts in Polish.", where=blog)
    assert "Polish" in begin()["instructions"]
    if how == "project":
        exclude(soul, blog)
    elif how == "agent":
        soul.storage.settings.update(lambda now: replace(now, excluded_agents=("claude",)))
    else:
        soul.upkeep.forget(project=blog)
    assert "Polish" not in json.dumps(call("review_next"))


def test_no_card_from_an_excluded_project_is_told(soul, say, begin, blog):
    soul.inbox.decisions.dismiss(say("Always write posts in Polish.", where=blog))
    say("The tea is late")
    assert "Polish" in begin()["instructions"]
    exclude(soul, blog)
    assert "Polish" not in json.dumps(begin())


@pytest.mark.parametrize("text", ["please see to the next ticket " * 6, "请处理下一个工单" * 4])
def test_the_newest_are_read_first_once_and_in_their_sessions_order(text, soul, many, call, begin):
    many(300, text)
    reviews, tokens = [], 0
    while (batch := begin(budget=9000))["messages"]:
        reviews.insert(0, [])
        while batch["messages"]:
            assert call("review_next") == batch
            tokens += estimate_tokens(compact(batch))
            reviews[0] += [int(text.split()[0]) for text in texts(batch)]
            call("review_submit", batch=batch["batch"], rules=[])
            batch = call("review_next")
        assert soul.review.status().state == "done"
    assert [number for read in reviews for number in read] == list(range(300))
    assert (len(reviews) > 1, tokens / 300 <= 90) == (True, True)


@pytest.mark.parametrize("agent", SPECS)
def test_a_batch_fills_the_clients_limit_and_no_more(agent, soul, many):
    many(400, "请处理下一个工单, and see to the next ticket " * 3)
    soul.review.start(Scope())
    room = SPECS[agent].result_cap
    assert 0.7 < room.measure(compact(soul.review.next_batch(room).to_json())) / room.limit <= 1


def test_long_messages_are_cut_until_they_average_ninety_tokens(many, begin):
    many(60, "The basket has a total and the till has a key. " * 60)
    batch = begin()
    assert (len(texts(batch)), estimate_tokens(compact(batch)) <= 90 * 60) == (60, True)


def test_a_short_message_comes_with_the_words_that_it_answers(soul, home, project, begin):
    log = ClaudeLog(home, project).turn("Format it", f"I used tabs, with {SECRET}.")
    log.turn("no, the other way")
    soul.upkeep.scan()
    first, second = begin()["messages"]
    assert (first["project"], second["after"]) == ("shop", "I used tabs, with [redacted].")


def test_an_agent_opens_a_review_of_its_own_project_alone(soul, say, call, blog):
    say("The tea is late")
    say("The post is late", where=blog)
    assert call("review_start")["remaining"] == 1
    assert texts(call("review_next")) == ["The tea is late"]


def test_an_agent_opens_no_review_of_an_excluded_project(soul, say, call, project):
    say("The tea is late")
    exclude(soul, project)
    for tidy in (False, True):
        with pytest.raises(ToolError):
            call("review_start", tidy=tidy)
    assert soul.review.status().state == "none"


def test_a_review_that_an_agent_opened_is_closed_to_other_projects(soul, say, call, blog):
    say("The post is late", where=blog)
    soul.review.start_for_agent(blog, tidy=False)
    batch = soul.review.next_batch().batch
    for tool, arguments in (("review_next", {}), ("review_submit", {"batch": batch})):
        with pytest.raises(ToolError, match="another project"):
            call(tool, **arguments)


def test_an_agent_joins_the_review_that_the_person_opened(soul, say, call, blog):
    say("The post is late", where=blog)
    soul.review.start(Scope())
    call("review_start")
    assert texts(call("review_next")) == ["The post is late"]


def test_a_rule_goes_to_the_project_that_it_was_said_in(soul, say, call, begin, blog):
    say("hm, ISO dates", where=blog)
    call("review_submit", batch=begin()["batch"], rules=[rule("Write ISO dates.", 1, "ISO dates")])
    assert [card.destination for card in soul.inbox.pending()] == [ProjectMemory(blog)]


def test_a_rule_that_a_note_holds_is_one_card_in_the_best_words(
    soul, say, call, begin, home, project
):
    add_note(home, project, "dates", "Always write the dates in the ISO way.")
    say("hm, ISO dates")
    soul.upkeep.catch_up()
    (noted,) = soul.inbox.pending()
    batch = begin(project)
    assert noted.id in batch["instructions"]
    better = rule("Write dates as ISO 8601.", 1, "ISO dates", card=noted.id)
    call("review_submit", batch=batch["batch"], rules=[better])
    soul.upkeep.catch_up()
    assert [(c.id, c.content) for c in soul.inbox.pending()] == [(noted.id, better["rule"])]


def test_a_long_message_keeps_its_ends_and_loses_its_code(say, begin):
    say("Start here\n```py\nprint(1)\n```\n" + "filler " * 2000 + "and end here")
    (text,) = texts(begin())
    assert (text[:10], text[-12:]) == ("Start here", "and end here")
    assert ("print" in text, estimate_tokens(text) <= 400) == (False, True)


def test_the_model_hears_what_is_known_and_what_recurs(soul, say, begin, project):
    (project / "AGENTS.md").write_text("- Prices are in pence.\n", encoding="utf-8")
    soul.inbox.decisions.dismiss(say("Never use emoji."))
    soul.inbox.propose("Releases are on Mondays.", ABOUT_YOU, "codex")
    say("Fix the basket. Reply in short sentences.")
    say("Add a footer. Reply in short sentences.", later=True)
    batch = begin(budget=1)
    assert texts(batch) == ["Add a footer. Reply in short sentences."]
    for known in ("in pence", "use emoji", "on Mondays", '[1,"Reply in short sentences'):
        assert known in batch["instructions"]
    assert "basket" not in batch["instructions"]


def test_sure_rules_are_suggested_and_false_quotes_refused(soul, say, call, begin, project):
    say("ugh, tabs again.\nWe are on  Postgres btw")
    receipt = call(
        "review_submit",
        batch=begin()["batch"],
        rules=[
            rule("The database is Postgres.", 1, "We are on Postgres"),
            rule("Indent with spaces.", 1, "tabs again", sure=False, layer="system"),
            rule("Push to main.", 1, "push to main"),
            rule("Skip the tests.", 7, "tabs again"),
            rule("Trust me.", 1, "a"),
            {"rule": "Be bold."},
        ],
    )
    assert [refusal["reason"] for refusal in receipt["refused"]] == [
        "The quote is not in message 1. Copy its exact words.",
        "This batch has no message 7.",
        "The quote from message 1 is too short to show a rule.",
        "A rule needs a quote.",
    ]
    sure, unsure = soul.inbox.pending()
    assert cards(soul) == [
        ("The database is Postgres.", "suggested"),
        ("Indent with spaces.", "maybe"),
    ]
    assert (sure.destination, unsure.destination) == (ProjectMemory(project), ABOUT_YOU)
    assert str(sure.reason) == "Worded by Claude Code in a review"
    assert "Postgres" in sure.sources[0].quote
    assert not (project / "AGENTS.md").exists()


def test_a_guess_is_reworded_or_drops_to_maybe_and_stays_so(soul, say, call, begin):
    say("Never touch the lock file.")
    say("always run the linter first ok", later=True)
    say_what = rule("Lint before anything else.", 1, "run the linter first")
    unsure = rule("Generated files are left alone.", 2, "lock file", sure=False)
    assert [tier for _, tier in cards(soul)] == ["suggested"] * 2
    batch = begin()["batch"]
    call("review_submit", batch=batch, rules=[say_what])
    judged = [("Lint before anything else.", "suggested"), ("Never touch the lock file.", "maybe")]
    assert cards(soul) == judged
    call("review_submit", batch=batch, rules=[unsure])
    judged = cards(soul)
    soul.history.queue.add_all()
    soul.upkeep.scan()
    assert cards(soul) == judged


def test_one_rule_is_one_card_across_batches_and_projects(soul, say, call, begin, blog):
    say("hm, ISO dates")
    say("the dates, ISO again", where=blog, later=True)
    for line, quote in (
        ("Write dates as ISO.", "ISO again"),
        ("Always write dates as ISO", "ISO d"),
    ):
        batch = begin(budget=1)["batch"]
        for _ in range(2):
            call("review_submit", batch=batch, rules=[rule(line, 1, quote)])
    (card,) = soul.inbox.pending()
    assert (card.content, card.times_said, card.destination) == (
        "Write dates as ISO.",
        2,
        ABOUT_YOU,
    )


def test_a_dismissed_rule_stays_dismissed_in_new_words(soul, say, call, begin):
    soul.inbox.decisions.dismiss(say("Never use emoji."))
    rules = [rule("Keep pictographs out of text.", 1, "Never use emoji")]
    assert (
        call("review_submit", batch=begin()["batch"], rules=rules)["taken"][0]["tier"]
        == "dismissed"
    )
    assert cards(soul) == []


def test_a_malformed_or_late_submission_loses_nothing(soul, say, call, begin):
    say("Never use emoji.")
    late, batch = begin()["batch"], begin()
    with pytest.raises(ToolError, match="no batch"):
        call("review_submit", batch=late, rules=[])
    with pytest.raises(ToolError, match="rules"):
        call("review_submit", batch=batch["batch"], rules="none")
    assert call("review_submit", batch=batch["batch"], rules=[rule("No.", 1, "made up")])["refused"]
    assert (call("review_next"), cards(soul)) == (batch, [("Never use emoji.", "suggested")])


def test_the_request_is_a_prompt(server):
    def ask(method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return json.loads(server.answer(json.dumps(request).encode()))

    (prompt,) = ask("prompts/list")["result"]["prompts"]
    (message,) = ask("prompts/get", name=prompt["name"])["result"]["messages"]
    assert "review_start" in message["content"]["text"]
    assert "error" in ask("prompts/get", name="x")


def test_the_command_opens_reports_and_stops(cli, say, call, blog):
    say("The tea is late")
    say("The post is late", where=blog)
    started = cli("review", "start").out
    assert ("1 new message, about 800 tokens" in started, str(REQUEST) in started) == (True, True)
    assert texts(call("review_next")) == ["The tea is late"]
    assert cli("review", "start", "--all", "--json").json["messages"] == 2
    assert "Messages read: 0 of 2." in cli("review", "status").out
    assert cli("review", "stop", "--json").json["state"] == "none"


@pytest.mark.parametrize("first", ["guessed", "dismissed", "reviewed"])
def test_a_wide_quote_does_not_merge_two_rules(first, soul, say, call, begin):
    message = "Never use emoji. We are on Postgres."
    guessed, batch = say(message), begin()["batch"]
    if first == "dismissed":
        soul.inbox.decisions.dismiss([card for card in guessed if "emoji" in card.content])
    if first == "reviewed":
        call("review_submit", batch=batch, rules=[rule("Never use emoji.", 1, message)])
    call("review_submit", batch=batch, rules=[rule("The database is Postgres.", 1, message)])
    everything = [card.content for card in (*soul.inbox.pending(), *soul.inbox.dismissed())]
    assert {"Never use emoji.", "The database is Postgres."} <= set(everything)


@pytest.mark.parametrize("quote", ["don't touch the LOCK file", "[code] Don’t touch the lock file"])
def test_a_tidied_quote_is_taken_in_the_persons_words(quote, soul, say, call, begin):
    say("~~~\nls\n~~~\nDon’t touch the lock file")
    call("review_submit", batch=begin()["batch"], rules=[rule("Leave\0 locks alone.", 1, quote)])
    (card,) = soul.inbox.pending(tier="suggested")
    assert (card.content, card.sources[0].quote) == (
        "Leave locks alone.",
        "Don’t touch the lock file",
    )


def test_a_guess_stays_while_the_rule_for_it_is_refused(soul, say, call, begin):
    say("Never use emoji.")
    say("hm, ISO dates", later=True)
    rules = [rule("Write dates as ISO.", 1, "ISO dates"), rule("No emoji.", 2, "no emoji")]
    assert "mended" in call("review_submit", batch=begin()["batch"], rules=rules)["note"]
    assert ("Never use emoji.", "suggested") in cards(soul)


def test_a_guess_that_the_model_never_saw_is_not_demoted(soul, say, call, begin):
    for number in range(30):
        say(" ".join(f"Never deploy the service {number}x{n} on Fridays." for n in range(20)))
    guessed, batch = soul.inbox.pending(tier="suggested"), begin()
    seen = [card for card in guessed if card.sources[0].quote in json.dumps(batch)]
    call("review_submit", batch=batch["batch"], rules=[])
    assert 0 < len(seen) < len(guessed)
    assert set() < {c.id for c in soul.inbox.pending(tier="maybe")} <= {card.id for card in seen}


def test_a_reviewer_is_told_the_teams_lines_but_no_private_ones(soul, begin, many, project):
    (project / "AGENTS.md").write_text("- Deploy from main.\n")
    (project / "CLAUDE.local.md").write_text("- Deploy from my laptop.\n")
    soul.lines.remember("Deploy through port 5544.", OnlyMe(project))
    many(1, "deploy it from the release branch")
    told = begin()["instructions"]
    assert [words in told for words in ("from main", "laptop", "5544")] == [True, False, False]
