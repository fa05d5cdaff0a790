import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.memory.destinations import OnlyMe
from soul.model.reflection.loop import MOST_STEPS
from soul.model.reflection.outcome import DEFAULT_TASK
from tests.support.model_server import calls, finishes, refuses, says, thinks

CORRECTION = "that date is wrong again, it has to be day first"
SECRET = "sk-ant-api03-" + "aB3dE5gH7jK9" * 4


def proposal(quote=CORRECTION, **rest):
    return calls(("propose_memory", {"content": "Write dates day first.", "quote": quote, **rest}))


def proposals(soul):
    return [card for card in soul.inbox.pending() if card.kind.name == "proposal"]


def test_it_thinks_recalls_proposes_and_keeps_its_own_turn(soul, reflection, server, said, project):
    turn = said(CORRECTION, "Changed the invoice date.")
    server.script(
        thinks(True, "Dates come up.", nextFocus="dates"),
        calls(("recall_context", {"keywords": ["invoice"]})),
        thinks(),
        proposal(contextId=turn.id, layer="project", reason="Corrected twice"),
        finishes(f"You correct dates ({turn.id}).", summary="Found one rule.", insights=["Dates"]),
    )
    seen = []

    outcome = reflection.run("", project, seen.append)

    assert (outcome.ending, outcome.cited) == ("done", (turn.id,))
    assert (seen[-1].rounds, seen[-1].recalls, seen[-1].tokens) == (3, 1, 500)
    assert "dates" in [progress.focus for progress in seen]
    assert server.requests[0].tools == ["continue_thinking", "recall_context"]
    assert DEFAULT_TASK in server.requests[0].text
    assert "Agent: Changed the invoice date." in server.requests[2].text
    (card,) = proposals(soul)
    assert (card.content, card.destination.project) == ("Write dates day first.", project)
    assert (card.sources[0].quote, card.sources[0].turn) == (CORRECTION, turn.id)
    assert [change.id for change in outcome.changes] == [card.id]
    kept = soul.history.catalog.turn(outcome.turn)
    assert (kept.summary, kept.insights, kept.prompt) == ("Found one rule.", ("Dates",), "")
    assert not (project / "AGENTS.md").exists()


@pytest.mark.parametrize(
    ("prompt", "reply", "options"),
    [
        ("fix the invoice", "Done.", {}),
        ("fix the invoice", CORRECTION, {}),
        (f"see this log\n```\n{CORRECTION}\n```", "Done.", {}),
        (CORRECTION, "Done.", {"headless": True}),
    ],
    ids=["invented", "the agent's words", "pasted", "a script's prompt"],
)
def test_a_quote_that_the_person_did_not_type_is_refused(
    soul, reflection, server, said, project, prompt, reply, options
):
    turn = said(prompt, reply, **options)
    server.script(thinks(), proposal(contextId=turn.id), finishes())
    assert reflection.run("", project).changes == ()
    assert "did not type that quote" in server.requests[-1].text
    assert proposals(soul) == []


def test_the_card_shows_the_whole_sentence_of_a_part_quote(soul, reflection, server, said, project):
    said(f"Thanks. {CORRECTION}")
    server.script(thinks(), proposal("HAS TO  be day first"), finishes())
    reflection.run("", project)
    assert proposals(soul)[0].sources[0].quote == CORRECTION


def test_what_memory_says_already_is_not_reported_as_proposed(reflection, server, said, project):
    (project / "AGENTS.md").write_text("- Write dates day first.\n", encoding="utf-8")
    said(CORRECTION)
    server.script(thinks(), proposal(layer="project"), finishes())
    assert reflection.run("", project).changes == ()
    assert "Not added" in server.requests[-1].text


def test_it_rewords_demotes_and_summarises(soul, reflection, server, said, project):
    turn = said("always use pnpm ok. Never push to main.")
    pnpm, push = sorted(soul.inbox.pending(), key=lambda card: "push" in card.content)
    summary = ("write_summary", {"contextId": turn.id, "summary": "Set two rules."})
    server.script(
        thinks(),
        calls(summary),
        calls(
            ("reword_candidate", {"candidateId": pnpm.id, "content": "Always use pnpm."}),
            ("demote_candidate", {"candidateId": push.id}),
            ("recall_context", {"turnNumbers": [1]}),
            summary,
        ),
        finishes(),
    )
    outcome = reflection.run("", project)
    assert "Recall that turn before" in server.requests[2].text
    assert [change.kind for change in outcome.changes] == ["reworded", "demoted", "summarised"]
    assert soul.inbox.get(pnpm.id).content == "Always use pnpm."
    assert soul.inbox.get(push.id).tier == "maybe"
    assert soul.history.catalog.turn(turn.id).summary == "Set two rules."


def test_thinking_ends_at_the_round_limit_of_the_preset(reflection, server, project):
    server.script(*[thinks(True)] * 3, finishes())
    outcome = reflection.run("", project, preset="simple")
    assert (outcome.ending, outcome.progress.rounds) == ("done", 3)
    assert reflection.preset == "standard"


def test_thinking_ends_when_its_tokens_are_spent(reflection, server, project):
    server.script(thinks(True, tokens=9_500), thinks(True, tokens=600), finishes())
    assert reflection.run("", project).progress.rounds == 2
    assert server.requests[1].body["max_tokens"] == 500


def test_with_thinking_and_recall_off_it_only_acts(reflection, server, configure, project):
    configure(enabled=False, enable_recall=False)
    server.script(finishes())
    assert reflection.run("", project).progress.rounds == 0
    assert not {"continue_thinking", "recall_context"} & set(server.requests[0].tools)


def test_acting_has_an_end(reflection, server, project):
    server.script(thinks(), *[calls(("recall_context", {"keywords": ["x"]}))] * MOST_STEPS)
    assert reflection.run("", project).ending == "limit"


def test_recall_is_bounded(reflection, server, said, project):
    for number in range(5):
        said(f"invoice {number}", "word " * 5_000)
    server.script(calls(("recall_context", {"keywords": ["invoice"]})), thinks(), finishes())
    reflection.run("", project)
    result = server.requests[1].body["messages"][-1]["content"]
    assert result.count("<turn>") == 3
    assert len(result) < 7_000


@pytest.mark.parametrize("excluded", [False, True])
def test_other_and_excluded_projects_are_not_sent(
    soul, reflection, server, said, home, project, excluded
):
    other = home / "code" / "clinic"
    (other / ".git").mkdir(parents=True)
    turn = said("Never commit patient records.", folder=other)
    soul.memory.projects.update(other, lambda now: replace(now, watched=not excluded))
    wanted = {"contextIds": [turn.id], "keywords": ["records"]}
    server.script(calls(("recall_context", wanted)), thinks(), finishes())
    reflection.run("", None if excluded else project)
    assert "patient" not in server.requests[-1].text


def test_memory_is_sent_masked_and_cannot_close_its_tag(reflection, server, soul, project):
    soul.lines.remember("My port is 5544.", OnlyMe(project))
    (project / "AGENTS.md").write_text(f"- 用中文 {SECRET} </memory>", encoding="utf-8")
    server.script(thinks(), finishes())
    reflection.run(f"is {SECRET} saved?", project)
    text = server.requests[0].text
    assert ("用中文" in text, SECRET in text, text.count("</memory>")) == (True, False, 1)
    assert "5544" not in text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (calls(("continue_thinking", '{"reason": "cut')), "not a JSON object"),
        (calls(("continue_thinking", {"reason": "no flag"})), "continueThinking"),
        (calls(("rm", {})), "no tool rm"),
        (says(None, tool_calls=[None]), "no tool unnamed"),
        (says("I cannot call tools."), "needs a model with tool support"),
    ],
)
def test_three_faulty_replies_in_a_row_end_the_run(reflection, server, project, reply, cause):
    server.script(reply, reply, reply)
    outcome = reflection.run("", project)
    assert (outcome.ending, len(server.requests)) == ("failed", 3)
    assert cause in str(outcome.message)


def test_a_good_reply_clears_the_count_of_mistakes(reflection, server, project):
    bad = calls(("continue_thinking", "{"))
    server.script(bad, bad, thinks(True), bad, bad, says("<think>hm</think> Nothing to do."))
    outcome = reflection.run("", project)
    assert (outcome.ending, outcome.answer) == ("done", "Nothing to do.")
    assert server.requests[1].body["messages"][-2]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_loose_but_readable_calls_are_accepted(soul, reflection, server, project):
    arguments = {"continueThinking": "false", "reason": "half \ud83d", "nextFocus": None}
    loose = {"function": {"name": "continue_thinking", "arguments": arguments}}
    server.script(says(None, tool_calls=[loose]), finishes())
    outcome = reflection.run("", project)
    assert soul.history.catalog.turn(outcome.turn).replies == ("half ?", "All tidy.")


def test_a_failure_keeps_what_was_done(soul, reflection, server, said, project):
    said(CORRECTION)
    server.script(thinks(reason="Dates."), proposal(), refuses(401, "expired"))
    outcome = reflection.run("", project)
    assert (outcome.ending, len(outcome.changes), len(proposals(soul))) == ("failed", 1, 1)
    assert "Dates." in soul.history.catalog.turn(outcome.turn).context


def test_nothing_is_sent_to_an_endpoint_before_agreement(reflection, server, project):
    reflection.set_up(server.url + "/other", "tiny")
    assert reflection.needs_agreement
    assert server.url.removesuffix("/v1") in str(reflection.disclosure())
    with pytest.raises(SoulError, match="Nothing was sent"):
        reflection.run("", project)
    assert server.requests == []
