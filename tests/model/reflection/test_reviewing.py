"""A review with the endpoint, and what endpoints of reasoning models insist on."""

import json

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.reflection.reflection import Reflection
from soul.model.reflection.reviewing import rules_in
from soul.model.review.messages import Scope
from tests.support.model_server import Answer, calls, finishes, refuses, says, thinks

RULE = {"rule": "Write dates as ISO 8601.", "sure": True, "quotes": [{"n": 1, "text": "ISO dates"}]}
ANSWER = json.dumps([RULE])


def only_reasons():
    answer = says("", 2048, reasoning_content="Hmm.")
    answer.body["choices"][0]["finish_reason"] = "length"
    return answer


@pytest.mark.parametrize("text", ["[]", "```json\n[ ]\n```", '{"rules": []}'])
def test_finding_no_rule_is_an_answer(text):
    assert rules_in(text) == []


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"In [1]:\n```json\n{ANSWER}\n```\nSee [1].",
        json.dumps({"rules": [RULE]}),
        json.dumps(RULE),
    ],
)
def test_the_rules_are_found_however_they_are_wrapped(text):
    assert [rule.rule for rule in rules_in(text)] == [RULE["rule"]]


def test_it_needs_no_tools_and_asks_again_after_a_faulty_answer(cli, said, reflection, server):
    said("hm, ISO dates")
    made_up = RULE | {"quotes": [{"n": 1, "text": "use ISO"}]}
    server.script(says("Sure!"), says(json.dumps([made_up])), says(ANSWER))
    assert cli("review", "run", "--json").json["state"] == "done"
    assert [card["content"] for card in cli("candidates", "--json").json] == [RULE["rule"]]
    assert "The quote is not in message 1" in server.requests[2].text
    assert not any("tools" in request.body for request in server.requests)


@pytest.mark.parametrize("text", ["Sure!", '{"error": []}', ANSWER.replace("ISO dates", "made up")])
def test_faulty_answers_leave_the_batch_unread(text, cli, soul, said, reflection, server):
    said("hm, ISO dates")
    server.script(*[says(text)] * 3)
    assert "3 faulty replies" in cli("review", "run").err
    assert (soul.review.status().state, soul.review.status().read) == ("open", 0)


def test_nothing_is_sent_without_agreement(cli, soul, said, server, monkeypatch):
    said("hm, ISO dates")
    Reflection(soul).set_up(server.url, "tiny")
    monkeypatch.setattr("builtins.input", lambda _: "n")
    assert cli("review", "run").status == 1
    cli("review", "start")
    with pytest.raises(SoulError, match="First agree"):
        Reflection(soul).review()
    assert server.requests == []


def test_the_daily_review_is_opt_in_and_daily(soul, said, reflection, configure, clock):
    said("hm, ISO dates")
    assert not reflection.start_daily_review()
    configure(daily_review=True, agreed_endpoint="")
    assert not reflection.start_daily_review()
    reflection.agree()
    assert reflection.start_daily_review()
    soul.review.stop()
    assert not reflection.start_daily_review()
    clock.advance(hours=25)
    assert reflection.start_daily_review()


def test_a_thought_signature_and_reasoning_go_back(reflection, server):
    signature = {"google": {"thought_signature": "c2ln"}}
    first = calls(("continue_thinking", {"continueThinking": False, "reason": "Enough."}))
    message = first.body["choices"][0]["message"]
    message["reasoning_content"], message["tool_calls"][0]["extra_content"] = "Hmm.", signature
    server.script(first, finishes())
    reflection.run("", None)
    (sent,) = [m for m in server.requests[1].body["messages"] if m["role"] == "assistant"]
    assert (sent["reasoning_content"], sent["tool_calls"][0]["extra_content"]) == (
        "Hmm.",
        signature,
    )


def test_reasoning_is_switched_off_where_tools_need_that(reflection, server):
    refusal = refuses(400, "Function tools with reasoning_effort are not supported for this model.")
    server.script(refusal, thinks(), finishes())
    assert reflection.run("", None).ending == "done"
    assert [r.body.get("reasoning_effort") for r in server.requests] == [None, "none", "none"]


def test_a_reply_used_up_by_reasoning_is_given_more_room(reflection, server):
    server.script(only_reasons(), thinks(), finishes())
    assert reflection.run("", None).ending == "done"
    assert [request.body["max_tokens"] for request in server.requests] == [2048, 16_048, 16_048]
    server.script(only_reasons(), only_reasons())
    assert "on reasoning and gave no answer" in str(reflection.run("", None).message)


@pytest.mark.parametrize("change", ["stop", "exclude", "switch off"])
def test_a_retry_sends_nothing_that_was_withdrawn(change, soul, said, reflection, server, project):
    def withdraw(_, why_it_waits):
        if why_it_waits and change == "stop":
            soul.review.stop()
        elif why_it_waits and change == "exclude":
            soul.memory.projects.update(project, lambda now: replace(now, watched=False))
        elif why_it_waits:
            reflection.set_up("")

    said("hm, ISO dates")
    soul.review.start(Scope())
    server.script(refuses(500, "busy"), says("[]"))
    reflection.review(withdraw)
    assert len(server.requests) == 1


def counted(read, written=5, *, context=None, ending="stop"):
    """An answer with the server's own count. With a `context`, the server is Ollama."""
    answer = says("[]")
    answer.body["usage"] = {"prompt_tokens": read, "completion_tokens": written}
    answer.body["choices"][0]["finish_reason"] = ending
    if context is None:
        return [answer]
    answer.body["system_fingerprint"] = "fp_ollama"
    return [answer, Answer(200, {"models": [{"name": "tiny:latest", "context_length": context}]})]


@pytest.fixture
def wordy(said):
    for number in range(30):
        said(f"{number}: " + "we do it so and not so " * 11)


@pytest.mark.parametrize(
    ("answers", "is_cut"),
    [
        (counted(3_600), False),
        (counted(100), False),
        (counted(3_600, context=16_384), False),
        (counted(2_050), True),
        (counted(3_600, 496, ending="length"), True),
        (counted(3_600, 900, context=4_096), True),
        ([Answer(400, {"error": {"type": "exceed_context_size_error"}})], True),
    ],
)
def test_a_batch_that_the_server_cut_is_asked_again_in_smaller_ones(
    cli, wordy, reflection, server, answers, is_cut
):
    server.script(*answers, *[says("[]")] * 5)
    assert cli("review", "run", "--json").json["read"] == 30
    asked = [request for request in server.requests if request.path != "/api/ps"]
    first, *later = (len(json.loads(r.body["messages"][1]["content"])) for r in asked)
    assert (first, sum(later), len(later) > 1) == (30, 30 * is_cut, is_cut)


def test_a_context_that_holds_no_batch_is_named(cli, soul, wordy, reflection, server):
    server.script(*counted(2_040, 90, context=2_048) * 9)
    assert "context of tiny is too small" in cli("review", "run").err
    assert soul.review.status().read == 0
