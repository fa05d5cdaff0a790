"""Codex's tool calls: plain function calls, or a script whose effects arrive as items."""

import json
import re
from itertools import starmap

import msgspec

from soul.model.agents.codex.records import LogItem, Payload
from soul.model.agents.logs.calls import Arguments, Todo
from soul.model.agents.logs.decoding import Decoder, text_of
from soul.model.agents.logs.transcript import Transcript
from soul.model.base.tool_requests import FileUse, diff_write

_FAILURE = re.compile(
    rb'(?:exited with code|Exit code:) -?[1-9]|^"(?:apply_patch verification failed|error:'
    rb"|failed |aborted|exec command rejected|patch rejected|Script failed)"
)
_APPLIED = re.compile(rb'Success\.|(?:exited with code|Exit code:|exit_code\\":) ?0')
_FAILURE_AT_END = re.compile(rb'exit_code\\":\s*-?[1-9]')
_QUOTED = r"""["'`]((?:[^"'`\\]|\\.){1,500})["'`]"""
_PLAN_STEP = re.compile(rf"""step["']?\s*:\s*{_QUOTED}\s*,\s*["']?status["']?\s*:\s*["'](\w+)""")
_NOTE = "user_note:"
_DELETION = re.compile(rb'\{\s*"type":\s*"delete"')


class _Answer(msgspec.Struct):
    answers: list[str] = []


class _Output(msgspec.Struct):
    output: str = ""
    answers: dict[str, _Answer] = {}


class _Change(msgspec.Struct):
    type: str = ""
    content: str = ""
    unified_diff: str = ""


_change = Decoder(_Change)
_arguments = Decoder(Arguments)
_output = Decoder(_Output)


def call(payload: Payload, transcript: Transcript) -> None:
    if payload.type == "function_call":
        arguments = _arguments(payload.arguments) or Arguments()
    elif payload.name == "exec":
        arguments = Arguments()
        _plan_in_script(payload.input, transcript)
    else:
        arguments = payload.action or Arguments(input=payload.input)
    transcript.call(payload.call_id or "", payload.name or "shell", arguments)


def result(payload: Payload, transcript: Transcript) -> None:
    call_id = payload.call_id or ""
    if not transcript.turn or not (pending := transcript.turn.calls.get(call_id)):
        return
    output: msgspec.Raw | str = payload.output
    raw = memoryview(payload.output)
    if pending.tool == "request_user_input":
        for answer in (_output(text_of(output)) or _Output()).answers.values():
            for text in answer.answers:
                if text.startswith(_NOTE):  # the rest are options that the model wrote
                    transcript.say(text.removeprefix(_NOTE))
    header = bytes(raw[:200]).partition(b"Output:")[0]
    failed = bool(_FAILURE.search(header) or _FAILURE_AT_END.search(raw[-100:]))
    # A refusal is bare text in words that vary, so a patch counts only if it is said to be applied.
    failed |= bool(pending.files) and not _APPLIED.search(raw)
    failed |= transcript.is_refusal(bytes(raw[1:200]).decode("utf-8", "replace"))
    if failed:
        text = text_of(output)
        wrapped = _output(text) if text.startswith("{") else None
        output = (wrapped.output if wrapped else text.partition("Output:\n")[2]) or text
    transcript.result(call_id, output, failed=failed)


def item(done: LogItem, transcript: Transcript) -> None:
    failed = done.status in ("failed", "declined") or bool(done.exit_code)
    if done.type == "FileChange" and not failed:
        kept = (path for path, change in done.changes.items() if not _DELETION.match(change))
        transcript.wrote(kept)
        if transcript.wants_inputs:
            transcript.keep_input(done.id, "", starmap(_write, done.changes.items()))
    elif done.type == "CommandExecution" and done.source != "user_shell":
        transcript.call(done.id, "exec_command", Arguments(command=done.command))
        transcript.result(
            done.id, done.aggregated_output, failed=failed, refused=done.status == "declined"
        )


def _write(path: str, logged: msgspec.Raw) -> FileUse:
    change = _change(bytes(logged)) or _Change()
    is_new = change.type == "add"
    return FileUse(path, change.content) if is_new else diff_write(path, change.unified_diff)


def _plan_in_script(script: str, transcript: Transcript) -> None:
    if "update_plan" in script and (steps := _PLAN_STEP.findall(script)):
        transcript.plan([Todo(_unescaped(step), status) for step, status in steps])


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"')).encode("utf-8", "replace").decode()
    except ValueError:
        return text
