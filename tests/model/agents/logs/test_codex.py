import json
import time

import pytest
import zstandard

from tests.support.logs import CodexLog

PATCH = "*** Begin Patch\n*** Add File: a.toml\n+x\n*** Update File: src/b.py\n*** End Patch"


@pytest.fixture
def log(home, project):
    return CodexLog(home, project)


def uuid7(moment):
    return f"{moment:08x}-0000-7000-8000-000000000000"


def message(role, text):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def call(log, name, arguments, output):
    call_id = log.stamp()
    arguments = json.dumps(arguments)
    log.record(
        "response_item", type="function_call", name=name, arguments=arguments, call_id=call_id
    )
    log.record("response_item", type="function_call_output", call_id=call_id, output=output)


def test_the_first_generation_has_bare_lines(log, project, scan):
    log.path.write_bytes(b"")
    log.append({"id": "old", "timestamp": "2025-08-01T10:00:00Z"}).append({"record_type": "state"})
    log.append(message("user", "<user_instructions>Never.</user_instructions>"))
    log.append(message("user", f"<environment_context><cwd>{project}</cwd></environment_context>"))
    log.append(message("user", "first")).append(message("assistant", "Done."))
    [turn] = scan()
    assert (turn.session, turn.project, turn.prompt) == ("old", str(project), "first")
    assert turn.started == 1754042400


def test_the_typescript_client_wrote_one_document(log, prompts):
    items = [message("user", "first"), message("assistant", "Done.")]
    log.path.with_suffix(".json").write_text(json.dumps({"session": {"id": "a"}, "items": items}))
    assert prompts() == ["first"]


def test_the_second_generation_logs_everything_twice(log, scan):
    log.message("developer", "Never.").message("user", "# AGENTS.md instructions for /a\nNever.")
    log.message("user", "first").event("user_message", message="first")
    log.event("agent_message", message="Done.").message("assistant", "Done.")
    log.message("user", "A hook says never.").message("assistant", "Fine.")
    [turn] = scan()
    assert (turn.prompt, turn.replies) == ("first", ("Done.", "Fine."))


def test_messages_stand_in_where_a_log_has_no_prompt_events(log, prompts):
    log.message("user", "<new_context>Never.</new_context>").message("user", "first")
    log.message("assistant", "Done.")
    assert prompts() == ["first"]


def test_editor_context_and_menu_choices_are_not_typed(log, prompts):
    log.turn(
        "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nfirst"
    )
    log.turn("Implement the plan.")
    assert prompts() == ["first", ""]


def test_a_message_sent_mid_turn_joins_the_turn(log, prompts):
    log.prompt("first").item("UserMessage", content=[{"text": "later"}]).reply("Done.")
    assert prompts() == ["first\n\nlater"]


def test_notes_on_a_question_are_typed(log, prompts):
    answers = {"answers": {"q": {"answers": ["Option A", "user_note: keep it small"]}}}
    call(log.prompt("first"), "request_user_input", {}, json.dumps(answers))
    assert prompts() == ["first\n\nkeep it small"]


def test_plain_function_calls(log, project, scan):
    log.prompt("first")
    call(log, "shell", {"command": ["apply_patch", PATCH]}, "Success.")
    failure = {"output": "no rule", "metadata": {"exit_code": 2}}
    call(log, "shell", {"command": ["bash", "-lc", "make"]}, json.dumps(failure))
    call(log, "exec_command", {"cmd": "ls"}, "Process exited with code 0\nOutput:\nExit code: 1")
    call(log, "update_plan", {"plan": [{"step": "Ship", "status": "pending"}]}, "ok")
    [turn] = scan()
    assert turn.files_written == (str(project / "a.toml"), str(project / "src" / "b.py"))
    assert (turn.commands, turn.failures) == (("make", "ls"), ("make: no rule",))
    assert [todo.text for todo in turn.todos] == ["Ship"]


def test_a_plan_inside_a_script(log, scan):
    script = 'text(await tools.update_plan({plan:[{step:"Ship",status:"pending"}]}))'
    log.prompt("first").record("response_item", type="custom_tool_call", name="exec", input=script)
    assert [todo.text for todo in scan()[0].todos] == ["Ship"]


def test_a_fork_replays_its_parent_and_may_take_turns_back(home, project, scan):
    fork = CodexLog(home, project, uuid7(5), start=time.time()).record("session_meta", id=uuid7(1))
    fork.prompt("first", uuid7(2)).reply("Done.").prompt("second", uuid7(3)).reply("Done.")
    fork.event("thread_rolled_back", num_turns=1).prompt("other", uuid7(6)).reply("Done.")
    scan()
    parent = CodexLog(home, project, uuid7(1))
    parent.prompt("first", uuid7(2)).reply("Done.").prompt("second", uuid7(3)).reply("Done.")
    assert [(turn.prompt, turn.session, turn.number) for turn in scan()] == [
        ("first", parent.session, 1),
        ("second", parent.session, 2),
        ("other", fork.session, 2),
    ]


def test_a_thread_that_openclaw_ran_is_left_to_its_own_log(home, project, prompts):
    CodexLog(home, project, originator="openclaw").turn("Always report.")
    assert prompts() == []


def test_a_compressed_rollout_counts_once(log, prompts):
    packed = log.path.with_suffix(".jsonl.zst")
    packed.write_bytes(zstandard.compress(log.turn("first").path.read_bytes()))
    plain = log.path.read_bytes()
    log.path.unlink()
    assert prompts() == ["first"]
    log.path.write_bytes(plain)
    log.turn("second")
    assert prompts() == ["first", "second"]


def test_damaged_compressed_data_is_reported(log, soul):
    log.path.with_name("rollout-b.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd" + b"\xff" * 50)
    assert "compressed data is damaged" in str(*soul.upkeep.scan().warnings)


def test_an_automations_prompt_is_not_typed_but_the_answer_to_its_report_is(home, project, scan):
    log = CodexLog(home, project, thread_source="automation")
    log.turn("Automation: Triage\nAutomation ID: triage\n\nNever edit.").turn("Close the first.")
    assert [(turn.trigger, turn.prompt, turn.headless) for turn in scan()] == [
        ("Automation: Triage", "", True),
        ("", "Close the first.", False),
    ]


def test_an_imported_session_counts_from_where_it_goes_on(log, prompts):
    for number in (1, 2):
        log.prompt("Said to another agent.", f"external-import-turn-{number}").reply("Done.")
    log.turn("Said here.")
    assert prompts() == ["Said here."]


def test_threads_that_codex_or_another_agent_starts_are_not_the_persons(home, project, scan):
    CodexLog(home, project, thread_source="memory_consolidation").turn("Never forget.")
    CodexLog(home, project, source="mcp").turn("Never ask.")
    assert [(turn.prompt, turn.headless) for turn in scan()] == [("Never ask.", True)]


@pytest.mark.parametrize(
    "refusal", ["Command blocked by PreToolUse hook: No.", "approval request failed", "Not today."]
)
def test_a_patch_that_was_not_applied_changed_nothing(log, scan, refusal):
    log.prompt("first")
    call(log, "exec_command", {"cmd": f"apply_patch <<'EOF'\n{PATCH}\nEOF"}, refusal)
    call(log, "apply_patch", {"input": PATCH}, refusal)
    assert scan()[0].files_written == ()


def test_a_command_that_a_hook_blocked_was_not_run(log, scan):
    log.prompt("first")
    call(log, "exec_command", {"cmd": "git push"}, "Command blocked by PreToolUse hook: No.")
    assert scan()[0].not_run == ("git push",)
