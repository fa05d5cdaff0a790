import json
from hashlib import sha256

import pytest

from tests.support.logs import ClaudeLog, SessionLog


class GeminiLog(SessionLog):
    def __init__(self, home, project):
        path = home / ".gemini" / "tmp" / "shop" / "chats" / "session-1.jsonl"
        super().__init__(path, project, "s1", None)
        (path.parents[1] / ".project_root").write_text(str(project))
        self.append({"sessionId": "s1", "projectHash": "x", "kind": "main"})

    def message(self, kind, content, message_id=None, **fields):
        time = self.stamp()
        return {
            "id": message_id or time,
            "timestamp": time,
            "type": kind,
            "content": content,
        } | fields

    def add(self, *arguments, **fields):
        return self.append(self.message(*arguments, **fields))

    def turn(self, prompt, message_id=None):
        return self.add("user", [{"text": prompt}], message_id).add("gemini", "Done.")


@pytest.fixture
def log(home, project):
    return GeminiLog(home, project)


@pytest.mark.parametrize(
    "content",
    [
        "<session_context>Never.</session_context>",
        "System: Please continue.",
        "I ran the following shell command:\nls",
        "<scratchpad>a</scratchpad><state_snapshot>Never.</state_snapshot>",
        [{"functionResponse": {"response": {"output": "x"}}}, {"text": "Never."}],
    ],
)
def test_generated_text_is_not_a_prompt(content, log, prompts):
    log.turn("first").add("user", content)
    assert prompts() == ["first"]


def test_typed_text_is_unwrapped(log, prompts):
    log.turn("<hook_context>Never.</hook_context>\n\nfirst")
    log.add("user", ["see @a", "\n--- Content from referenced files ---", "Never."])
    log.add("user", "An expanded template.", displayContent=[{"text": "/plan it"}])
    log.add("user", "User steering update:\n<user_input>\nfaster\n</user_input>\nInternal: never")
    assert prompts() == ["first", "see @a", "/plan it\n\nfaster"]


def test_a_repeated_id_replaces_the_message(log, project, scan):
    call = {"id": "c", "name": "write_file", "args": {"file_path": "a.json"}}
    log.add("user", "first").add("gemini", "Wri", "m", toolCalls=[call | {"status": "scheduled"}])
    assert scan()[0].files_written == ()
    for _ in range(2):
        log.add("gemini", "Writing.", "m", toolCalls=[call | {"status": "success"}])
    [turn] = scan()
    assert (turn.replies, turn.tools, turn.finished) == (("Writing.",), {"write_file": 1}, False)
    assert (turn.project, turn.files_written) == (str(project), (str(project / "a.json"),))


def test_history_that_is_set_again_under_new_ids_counts_once(log, prompts):
    log.turn("yes").turn("yes")
    prompts()
    again = [log.message(*m) for m in [("user", "yes"), ("gemini", "Done.")] * 2]
    log.append({"$set": {"messages": [*again, log.message("user", "unseen")]}}).turn("yes")
    assert prompts() == ["yes", "yes", "unseen", "yes"]


def test_an_unmarked_compression_summary_is_not_a_prompt(log, prompts):
    log.turn("first", "u1").add("user", "The user always wants tea.")
    log.add("gemini", "Got it. Thanks for the additional context!")
    log.append({"$patch": {"removeIds": ["u1"]}})
    assert prompts() == ["first"]


def test_a_rewind_retracts_turns_but_a_failed_request_stays(log, scan):
    log.turn("first").turn("second", "u2").turn("third")
    scan()
    log.append({"$rewindTo": "u2"}).add("user", "fourth", "u4").append({"$rewindTo": "u4"})
    assert [(turn.prompt, turn.failed) for turn in scan()] == [("first", False), ("fourth", True)]


def test_an_old_document_is_matched_by_hash_and_counts_once_when_resumed(home, project, log, scan):
    ClaudeLog(home, project).turn("known")
    chats = log.path.parents[2] / sha256(str(project).encode()).hexdigest() / "chats"
    chats.mkdir(parents=True)
    messages = [log.message("user", "old"), log.message("gemini", "Done.")]
    (chats / "session-2.json").write_text(json.dumps({"sessionId": "s2", "messages": messages}))
    scan()
    log.path = chats / "session-2.jsonl"
    log.append({"sessionId": "s2"}).append(messages[0]).append(messages[1]).turn("new")
    found = [(turn.prompt, turn.project) for turn in scan() if turn.agent == "gemini"]
    assert found == [("old", str(project)), ("new", str(project))]


def test_only_answers_that_were_not_offered_are_typed(log, prompts):
    output = json.dumps({"answers": {"0": "Red", "1": "Yes", "2": "only on Linux"}})
    call = {
        "name": "ask_user",
        "status": "success",
        "args": {"questions": [{"options": [{"label": "Red"}]}]},
        "result": [{"functionResponse": {"response": {"output": output}}}],
    }
    log.add("user", "first").add("gemini", "", toolCalls=[call])
    assert prompts() == ["first\n\nonly on Linux"]


REASON = [{"text": "Always test first."}]


def test_a_stop_hooks_reason_does_not_repeat_the_prompt(log, scan):
    log.turn("first").add("user", REASON, displayContent=[{"text": "first"}])
    log.add("gemini", "Tested.").turn("first")
    assert [turn.replies for turn in scan()] == [("Done.", "Tested."), ("Done.",)]


def test_a_reason_that_a_warning_quotes_is_not_a_prompt(log, prompts):
    log.turn("first").add("warning", "Agent execution blocked: Always test first.")
    log.add("user", REASON).add("gemini", "Tested.")
    log.add("warning", "Agent execution blocked: Not that prompt.").turn("second")
    assert prompts() == ["first", "second"]


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("nothing", ["first"]),
        ("a slow hook", ["first", ""]),
        ("a resume", ["first", "Always test first."]),
        ("a terminal", ["first", "Always test first."]),
        ("no hook", ["first", "Always test first."]),
    ],
)
def test_a_headless_run_has_one_prompt(log, home, prompts, between, expected):
    hooks = {} if between == "no hook" else {"AfterAgent": []}
    (home / ".gemini/settings.json").write_text(json.dumps({"hooks": hooks}))
    call = {"id": "c", "name": "glob", "status": "success"}
    log.add("user", "first").add("gemini", "", toolCalls=[call]).add("gemini", "Done.")
    log.now += 30 * (between == "a slow hook")
    if between == "a resume":
        log.append({"$set": {"sessionId": "s1"}})
    if between == "a terminal":
        (log.path.parents[1] / "logs.json").write_text('[{"sessionId": "s1"}]')
    log.add("user", REASON).add("gemini", "Tested.")
    assert prompts() == expected
