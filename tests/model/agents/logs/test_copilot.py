import uuid

import pytest

from tests.support.logs import SessionLog


class CopilotLog(SessionLog):
    def __init__(self, folder, project):
        super().__init__(folder / "s1/events.jsonl", project, "s1", None)
        self.add("session.start", sessionId="s1", copilotVersion="1", context={"cwd": str(project)})

    def add(self, kind, by=None, **data):
        event = {"type": kind, "data": data, "id": str(uuid.uuid4()), "timestamp": self.stamp()}
        return self.append(event | ({"agentId": by} if by else {}))

    def prompt(self, content, **data):
        return self.add("user.message", content=content, transformedContent="Never.", **data)

    def reply(self, text):
        return self.add("assistant.message", content=text, toolRequests=[])

    def fail(self, error):
        return self.add("session.error", message=error)

    def call(self, tool, arguments):
        self.add("assistant.message", content="", toolRequests=[{"name": tool}])
        return self.add("tool.execution_start", toolCallId="c", toolName=tool, arguments=arguments)

    def result(self, **data):
        return self.add("tool.execution_complete", toolCallId="c", **data)


@pytest.fixture
def log(home, project):
    return CopilotLog(home / ".copilot/session-state", project)


@pytest.mark.parametrize(
    "data", [{"source": "skill-pdf"}, {"isAutopilotContinuation": True}, {"by": "subagent"}]
)
def test_generated_text_is_not_a_prompt(log, prompts, data):
    log.turn("first").prompt("Always do this.", **data)
    assert prompts() == ["first"]


def test_a_turn_is_read_as_it_grows(log, scan, project):
    log.prompt("/plan the till").call("create", {"path": "a.py"})
    (turn,) = scan()
    assert (turn.trigger, turn.prompt, turn.files_written) == ("/plan", "the till", ())
    log.result(success=True).prompt("用中文", delivery="steering")
    log.call("apply_patch", "*** Begin Patch\n*** Add File: b.py\n+\n*** End Patch").result()
    log.call("edit", {"path": "c.py"}).result(success=False, error={"message": "No match"})
    log.call("bash", {"command": "make"})
    log.result(shellExecution={"exitCode": 2}, result={"content": "No rule"})
    assert not scan()[0].finished
    log.reply("Done.")
    (turn,) = scan()
    assert (turn.prompt, turn.project, turn.finished) == ("the till\n\n用中文", str(project), True)
    assert turn.files_written == (str(project / "a.py"), str(project / "b.py"))
    assert (turn.commands, turn.failures) == (("make",), ("c.py: No match", "make: No rule"))


def test_a_refusal_is_no_failure_and_its_reason_is_typed(log, scan):
    answer = {"kind": "denied-interactively-by-user", "feedback": "Use pnpm."}
    log.prompt("Install").call("bash", {"command": "npm i"})
    log.add("permission.completed", toolCallId="c", result=answer)
    log.result(success=False, error={"message": "The user rejected this tool call."}).add("abort")
    (turn,) = scan()
    assert (turn.prompt, turn.failures, turn.interrupted) == ("Install\n\nUse pnpm.", (), True)


def test_an_answer_counts_only_if_it_was_not_offered(log, prompts):
    schema = {"properties": {"a": {"enum": ["Always tabs"]}, "b": {"enum": ["Yes"]}}}
    content = {"a": "Always tabs", "b": "Only on Fridays", "c": True}
    response = {"responseKind": "ask_user", "content": content, "requestedSchema": schema}
    log.prompt("Ask me").add("human_response.recorded", response=response)
    assert prompts() == ["Ask me\n\nOnly on Fridays"]


def test_a_session_can_move_go_headless_and_fail(log, scan, home):
    log.turn("first").add("session.context_changed", cwd=str(home / "blog")).prompt("second")
    log.add("system.message", content="You are running in non-interactive mode.").fail("Quota")
    first, second = scan()
    assert (first.headless, first.failed) == (False, False)
    assert (second.headless, second.failed, second.cwd) == (True, True, str(home / "blog"))


def test_a_log_in_an_extra_folder_is_recognised(cli, scan, home, project):
    CopilotLog(home / "backup", project).turn("first")
    cli("settings", "set", "extraLogFolders", '["~/backup"]')
    assert [(turn.agent, turn.session) for turn in scan()] == [("copilot", "s1")]


def test_a_stop_hooks_reason_goes_on_with_the_turn(log, scan):
    reason = {"decision": "block", "reason": "Always test first.\n"}
    log.turn("first").add("hook.end", hookType="agentStop", output=reason)
    scan()
    log.turn("Always test first.", "Tested.").turn("Always test first.")
    assert [(turn.prompt, turn.replies) for turn in scan()] == [
        ("first", ("Done.", "Tested.")),
        ("Always test first.", ("Done.",)),
    ]


def test_an_older_session_is_one_file(home, project, scan):
    folder = home / ".copilot/session-state"
    for name in ("a", "b"):
        log = CopilotLog(folder, project)
        log.path.unlink()
        log.add("session.info", message=f"Folder {project} has been added to trusted folders.")
        log.turn(f"In {name}").path.rename(folder / f"{name}.jsonl")
    (folder / "s1/data.jsonl").write_text('{"a working": "file"}\n')
    found = sorted((turn.session, turn.prompt, turn.cwd) for turn in scan())
    assert found == [("a", "In a", str(project)), ("b", "In b", str(project))]
