"""OpenCode's messages and their parts, which have kept one shape wherever they were stored."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from soul.model.agents.formats.jsonc import listed
from soul.model.agents.logs.calls import QuestionArguments, without_options
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.transcript import Moment, Transcript, digest
from soul.model.agents.logs.wrappers import Blocks

_NOTHING = msgspec.Raw(b'""')
_GENERATED_BLOCKS = Blocks("system-reminder", "command-instruction", "skill-instruction")
_GENERATED_OPENINGS = (
    "Please analyze this codebase and create an AGENTS.md",
    "Create or update `AGENTS.md` for this repository",
    "Called the Read tool with the following input",
    "Continue if you have next steps",
    "The following tool was executed by the user",
    "You are a code reviewer. Your job is to review code changes",
    "Summarize the task tool output above",
)
# An MCP server's tools are called `server_tool`, and it can word an error as it likes.
_OWN_TOOL = re.compile(r"[a-z]+|apply_patch|plan_\w+")
_FEEDBACK = "with the following feedback: "
_QUOTED_BY_RUN = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.DOTALL)


class Times(msgspec.Struct, gc=False):
    created: Moment = None
    completed: Moment = None


class Metadata(msgspec.Struct, gc=False):
    exit: Any = None
    answers: Any = None


class ToolState(msgspec.Struct, gc=False):
    status: str = ""
    input: QuestionArguments | None = None
    output: msgspec.Raw = _NOTHING
    content: msgspec.Raw = _NOTHING
    error: Any = None
    metadata: Metadata | None = None


class Part(msgspec.Struct, gc=False):
    type: str = ""
    id: str = ""
    text: str = ""
    synthetic: bool = False
    ignored: bool = False
    tool: str = ""
    name: str = ""
    callID: str = ""
    state: ToolState | None = None
    reason: str = ""


class Info(msgspec.Struct, gc=False):
    role: str = ""
    time: Times | None = None
    finish: str = ""
    error: Any = None
    summary: msgspec.Raw = _NOTHING  # true on a compaction; a prompt keeps its diffs here
    text: str = ""  # this and `content` replace separate parts in version 2
    content: list[Part] = []


class LogMessage(NamedTuple):
    info: Info
    parts: list[Part]


decode_info = Decoder(Info)
decode_part = Decoder(Part)


def read_session(
    session: str, folder: str, messages: Iterable[LogMessage], transcript: Transcript
) -> None:
    # Parts change in place and a revert deletes them, so a session is always read whole.
    vanished = set(transcript.cursor.recent)
    transcript.restart()
    transcript.cursor.session, transcript.cursor.cwd = session, folder
    for count, (info, parts) in enumerate(messages, 1):
        if info.role == "user":
            _user(info, parts, transcript)
            vanished.discard(transcript.turn.id if transcript.turn else "")
        elif info.role != "assistant":
            transcript.cursor.strange = True
        elif bytes(info.summary) != b"true":
            _assistant(info, parts, transcript)
        if count % 1000 == 0:
            transcript.deliver()
    if transcript.cursor.count or not transcript.cursor.strange:
        for turn_id in vanished:
            transcript.retract_id(turn_id)


def _user(info: Info, parts: list[Part], transcript: Transcript) -> None:
    texts = (p.text for p in parts if p.type == "text" and not (p.synthetic or p.ignored))
    text = _GENERATED_BLOCKS.typed_in(texts, _GENERATED_OPENINGS)
    if not text:
        transcript.cursor.excused |= bool(parts)
        return
    # `opencode run` wraps an argument that has spaces in quotes.
    quoted = _QUOTED_BY_RUN.fullmatch(text) if " " in text else None
    transcript.cursor.headless = quoted is not None
    created = (info.time or Times()).created
    # A fork copies messages under new ids, but keeps their times.
    key = f"{created or (transcript.cursor.session, transcript.cursor.count)}:{digest(text)}"
    transcript.begin(key, created, quoted[1].replace('\\"', '"').strip() if quoted else text)


def _assistant(info: Info, parts: list[Part], transcript: Transcript) -> None:
    finish, times = info.finish, info.time or Times()
    for part in parts:
        if part.type == "text" and not part.synthetic:
            transcript.reply(part.text)
        elif part.type == "tool" and part.state:
            _tool(part, part.state, transcript)
        elif part.type == "step-finish":
            finish = finish or part.reason
    calls_tools = finish == "tool-calls" or (not finish and any(p.type == "tool" for p in parts))
    if isinstance(info.error, dict) and info.error.get("name") == "MessageAbortedError":
        transcript.finish(interrupted=True)
    elif info.error:
        transcript.finish(error=_error_text(info.error))
    elif (finish or times.completed) and not calls_tools:
        transcript.finish()
    transcript.touch(times.completed or times.created)


def _tool(part: Part, state: ToolState, transcript: Transcript) -> None:
    call_id, arguments = part.callID or part.id, state.input or QuestionArguments()
    tool, metadata = part.tool or part.name, state.metadata or Metadata()
    transcript.call(call_id, tool, arguments)
    if state.status == "error":
        error = _error_text(state.error)
        refused = error.removeprefix("Error: ").startswith("The user rejected")
        if refused and _OWN_TOOL.fullmatch(tool):
            error, _, feedback = error.partition(_FEEDBACK)
            transcript.say(feedback)
        transcript.result(call_id, error, failed=True)
    elif state.status == "completed":
        output = state.content if state.output == _NOTHING else state.output
        transcript.result(call_id, output, failed=bool(metadata.exit))
        for answer in listed(metadata.answers) if tool == "question" else ():
            for text in listed(answer) or [answer]:
                if isinstance(text, str):
                    transcript.say(without_options(text, arguments.questions))


def _error_text(error: Any) -> str:
    if isinstance(error, dict):
        detail = error["data"] if isinstance(error.get("data"), dict) else error
        error = detail.get("message") or error.get("name")
    return str(error or "error")
