"""Replay a Gemini CLI chat, in which a later record can repeat or take back an earlier one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from soul.model.agents.logs.calls import QuestionArguments, without_options
from soul.model.agents.logs.decoding import Decoder, seconds
from soul.model.agents.logs.transcript import Moment, Transcript, digest
from soul.model.agents.logs.wrappers import Blocks, inside

_GENERATED_BLOCKS = Blocks("session_context", "hook_context", "system_note", "loaded_context")
_GENERATED_OPENINGS = (
    "System: ",
    "[System]",
    "I ran the following shell command:",
    "This is the Gemini CLI. We are setting up",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "You are an AI agent that brings the power of Gemini",
    "<scratchpad>",
    "<state_snapshot>",
)
_STEERING = "User steering update:"
_REFERENCED_FILES = "--- Content from referenced files ---"
_ACKNOWLEDGES_SUMMARY = "Got it. Thanks for the additional context!"
_PLAN_FEEDBACK = re.compile(
    r"Plan rejected\. User feedback: (.*?)(?:\n\nThe plan is|\Z)", re.DOTALL
)
_BLOCKED = "Agent execution blocked: "
_FASTER_THAN_TYPING = 2  # seconds
_EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)


class Response(msgspec.Struct, gc=False):
    output: Any = None
    error: Any = None


class FunctionResponse(msgspec.Struct, gc=False):
    response: Response | None = None


class Part(msgspec.Struct, gc=False):
    text: str = ""
    thought: Any = None
    functionResponse: FunctionResponse | None = None


Content = str | Part | list[Part | str] | None


class LoggedCall(msgspec.Struct, gc=False):
    id: str = ""
    name: str = ""
    args: QuestionArguments | None = None
    status: str = ""
    result: Content = None


class Answers(msgspec.Struct, gc=False):
    answers: dict[str, str] = {}


_answers = Decoder(Answers)


class LogRecord(msgspec.Struct, gc=False):
    """A header, a message or a change; a whole document is a header with messages."""

    sessionId: str = ""
    kind: str = ""
    messages: list["LogRecord"] = []
    id: str = ""
    type: str = ""
    timestamp: Moment = None
    content: Content = None
    displayContent: Content = None
    toolCalls: list[LoggedCall] = []
    set: "LogRecord | None" = msgspec.field(default=None, name="$set")
    patch: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="$patch")
    rewind_to: str = msgspec.field(default="", name="$rewindTo")


@dataclass(eq=False)
class Chat:
    """Reads one session's records, and keeps its place in the cursor's notes.

    `prompt <message id>` is the turn that a message began, `said <digest>` how often a text was
    typed, and `reply <message id>` and `call <call id>` what the open turn already holds. `opening`
    is the open turn's prompt as typed and as sent, `blocked` a hook's latest reason, and `answered`
    the time of this process's latest answer. `hides_stop_hook` tells whether a session may hold a
    stop hook's reason with no mark on it.
    """

    _transcript: Transcript
    _name: str
    _folder: str
    _hides_stop_hook: Callable[[str], bool]

    @property
    def _notes(self) -> dict[str, str]:
        return self._transcript.cursor.notes

    def add(self, record: LogRecord) -> None:
        cursor = self._transcript.cursor
        if record.sessionId:
            cursor.session = cursor.session or record.sessionId
            cursor.ignored = record.kind == "subagent"
            for message in [] if cursor.ignored else record.messages:
                self._message(message)
        elif record.set:
            if record.set.sessionId:  # a resume
                self._notes.pop("answered", None)
            self._replace_history(record.set.messages)
        elif record.rewind_to:
            self._rewind(record.rewind_to)
        elif not record.patch:  # a patch trims the model's context; what was said stays said
            self._message(record)

    def _message(self, message: LogRecord) -> None:
        if message.type == "user":
            self._user(message)
        elif message.type == "gemini":
            self._gemini(message)
        elif message.type == "error":
            self._transcript.finish(error="\n".join(_texts(message.content)) or "error")
        elif message.type == "warning":
            reason = "".join(_texts(message.content)).removeprefix(_BLOCKED)
            self._notes["blocked"] = digest(reason.strip())
        elif message.type != "info":
            self._transcript.cursor.strange = True

    def _replace_history(self, messages: list[LogRecord]) -> None:
        # Earlier prompts come again under new ids. Only the turns never seen are news.
        is_new = False
        counts: dict[str, int] = {}
        for message in messages:
            if message.type == "user" and (text := _typed(message)):
                said = f"said {digest(text)}"
                counts[said] = counts.get(said, 0) + 1
                is_new = counts[said] > int(self._notes.get(said, 0))
                if not is_new and counts[said] == int(self._notes[said]):
                    self._notes[f"prompt {message.id}"] = self._transcript.id_for(self._key(said))
            if is_new:
                self._message(message)

    def _key(self, said: str) -> str:
        return f"{self._transcript.cursor.session}:{said}:{self._notes[said]}"

    def _user(self, message: LogRecord) -> None:
        transcript, notes = self._transcript, self._notes
        for text in _texts(message.content):
            if text.startswith(_STEERING):
                transcript.say(inside("user_input", text))
        text = _typed(message)
        if not text or (message.id and f"prompt {message.id}" in notes):
            return
        cursor = transcript.cursor
        cursor.session, cursor.cwd = cursor.session or self._name, self._folder
        sent, key = _without_generated(message.content), self._count(text)
        silence = self._silence_before_unmarked_reason(message)
        notes.pop("answered", None)
        is_instant = silence is not None and silence < _FASTER_THAN_TYPING
        if self._is_marked_reason(text, sent) or is_instant:
            transcript.disown(key)
            notes[f"prompt {message.id}"] = ""
            if sent != text:  # a replaced history has it without what was displayed
                self._count(sent)
            return
        for note in [note for note in notes if note.startswith(("reply ", "call "))]:
            del notes[note]
        if silence is None:
            turn = transcript.begin(key, message.timestamp, text)
        else:  # a slow hook, or a person in an editor: kept, but not as the person's words
            turn = transcript.begin(key, message.timestamp, trigger=text)
        notes[f"prompt {message.id}"] = turn.id if turn else ""
        notes["opening"] = f"{digest(text)} {digest(sent)}"

    def _count(self, text: str) -> str:
        """Count one more message with this text, and return its key."""
        said = f"said {digest(text)}"
        self._notes[said] = str(int(self._notes.get(said, 0)) + 1)
        return self._key(said)

    def _is_marked_reason(self, typed: str, sent: str) -> bool:
        """Whether a stop hook sent this: a warning quoted it, or it shows as the open prompt."""
        first_typed, _, first_sent = self._notes.get("opening", "").partition(" ")
        return self._notes.pop("blocked", "") == digest(sent) or (
            digest(typed) == first_typed and digest(sent) != first_sent
        )

    def _silence_before_unmarked_reason(self, message: LogRecord) -> float | None:
        """Seconds since the answer, if this can be a stop hook's reason in a headless run.

        Such a run has one prompt, and logs the reason as a second once a tool has been called.
        """
        turn, answered = self._transcript.turn, self._notes.get("answered")
        if answered and turn and turn.tools and self._hides_stop_hook(turn.session):
            return seconds(message.timestamp) - float(answered)
        return None

    def _gemini(self, message: LogRecord) -> None:
        transcript, turn = self._transcript, self._transcript.turn
        text = "".join(_texts(message.content)).strip()
        if text == _ACKNOWLEDGES_SUMMARY:
            if turn and not turn.answered:  # that prompt was a compression summary, unmarked
                transcript.retract(1)
            return
        if not turn:
            transcript.reply(text)
            return
        if 0 < seconds(message.timestamp) < turn.started:
            return
        place = self._notes.get(f"reply {message.id}") if message.id else None
        if text and place and int(place) < len(turn.replies):
            turn.replies[int(place)] = text
        elif text:
            transcript.reply(text)
            self._notes[f"reply {message.id}"] = str(len(turn.replies) - 1)
        for call in message.toolCalls:
            self._call(call)
        turn.finished, turn.failed = bool(text) and not message.toolCalls, False
        transcript.touch(message.timestamp)
        if turn.finished:
            self._notes["answered"] = str(seconds(message.timestamp))

    def _call(self, call: LoggedCall) -> None:
        note = f"call {call.id}"
        if call.status not in ("success", "error", "cancelled") or (
            call.id and note in self._notes
        ):
            return
        self._notes[note] = ""
        responses = [p.functionResponse.response for p in _parts(call.result) if p.functionResponse]
        output = "\n".join(str(r.error or r.output or "") for r in responses if r)
        arguments = call.args or QuestionArguments()
        if call.name == "exit_plan_mode" and (feedback := _PLAN_FEEDBACK.search(output)):
            self._transcript.say(feedback[1])
        elif call.name == "ask_user":
            for answer in (_answers(output) or Answers()).answers.values():
                if answer not in ("Yes", "No"):
                    self._transcript.say(without_options(answer, arguments.questions))
        exited = call.name == "run_shell_command" and _EXIT_CODE.search(output)
        self._transcript.call(call.id, call.name, arguments)
        failed = call.status != "success" or bool(exited)
        self._transcript.result(call.id, output, failed=failed, refused=call.status == "cancelled")

    def _rewind(self, message_id: str) -> None:
        transcript = self._transcript
        turn, recent = transcript.turn, transcript.cursor.recent
        target = self._notes.get(f"prompt {message_id}")
        if turn and turn.id == target and not turn.answered:  # all that a failed request leaves
            transcript.finish(error="The request was not answered.")
        elif target in recent:
            transcript.retract(len(recent) - recent.index(target))


def _parts(content: Content) -> list[Part]:
    items = content if isinstance(content, list) else [content or ""]
    return [Part(item) if isinstance(item, str) else item for item in items]


def _texts(content: Content) -> list[str]:
    return [part.text for part in _parts(content) if part.text and not part.thought]


def _typed(message: LogRecord) -> str:
    # `displayContent` is the prompt before commands and @files were expanded.
    if any(part.functionResponse for part in _parts(message.content)):
        return ""
    return _without_generated(message.displayContent or message.content)


def _without_generated(content: Content) -> str:
    kept = []
    for part in _texts(content):
        text, has_files, _ = part.partition(_REFERENCED_FILES)
        kept.append(text)
        if has_files:
            break
    return _GENERATED_BLOCKS.typed_in(kept, (*_GENERATED_OPENINGS, _STEERING))
