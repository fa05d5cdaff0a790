"""Turn the events that a reader finds in a log into turns. Shared by every agent."""

import ntpath
import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from hashlib import blake2b
from typing import Literal, NamedTuple

import msgspec

from soul.model.agents.hooks import GUARD_MARK
from soul.model.agents.logs.calls import Arguments, Todo
from soul.model.agents.logs.decoding import seconds, text_of
from soul.model.agents.logs.templates import Templates
from soul.model.agents.logs.wrappers import own_words
from soul.model.agents.spec import AgentSpec
from soul.model.base.text import shortened
from soul.model.base.tool_requests import FileUse, patch_paths, patch_writes

Moment = str | float | None

Step = Literal["ran", "failed", "wrote"]

REMEMBERED_TURNS = 200
MOST_ITEMS = 500  # commands, failures or unanswered calls kept for one turn
MOST_STEPS = 2000
LONGEST_DETAIL = 8000  # far more than is stored, so that a secret is masked before any cut


class Call(msgspec.Struct, omit_defaults=True, gc=False):
    """A tool call that waits for its result."""

    tool: str
    subject: str = ""
    files: tuple[str, ...] = ()


class Input(NamedTuple):
    """What a call was given, which is too much to store."""

    turn: str
    call_id: str
    command: str
    writes: list[FileUse]  # by a file tool or a patch


class Turn(msgspec.Struct, omit_defaults=True, gc=False):
    """One prompt and all that followed it, up to the next.

    It is stored and exported with its calls and to-dos: add fields, but never rename one.
    """

    id: str
    session: str
    number: int
    started: float
    ended: float
    cwd: str = ""
    trigger: str = ""  # what began the turn when it was not plain text, such as "/review"
    typed: list[str] = []
    replies: list[str] = []
    files: list[str] = []
    commands: list[str] = []
    not_run: list[str] = []  # those of the commands that were refused, or have no result yet
    failures: list[str] = []
    steps: list[tuple[Step, int]] = []  # in order, each with its place in `commands` or `files`
    todos: list[Todo] = []
    tools: dict[str, int] = {}
    planned: bool = False  # this turn changed the todo list, and did not just inherit it
    finished: bool = False
    failed: bool = False
    interrupted: bool = False
    headless: bool = False
    copied: bool = False  # replayed from the log of the session that it belongs to
    calls: dict[str, Call] = {}
    queued: list[str] = []
    log: tuple[str, str] = ("", "")

    @property
    def answered(self) -> bool:
        return bool(self.replies or self.tools)

    @property
    def empty(self) -> bool:
        return not (self.typed or self.replies or self.tools)


class Cursor(msgspec.Struct, omit_defaults=True):
    """How far a log has been read. One that no longer decodes means reading it again."""

    offset: int = 0
    size: int = 0  # of the file when reading stopped
    changed: int = 0  # its change time then
    inode: str = ""
    fingerprint: int | None = None
    session: str = ""
    cwd: str = ""
    headless: bool = False
    ignored: bool = False  # the whole log is generated, as a subagent's is
    count: int = 0
    recent: list[str] = []  # the ids of the last turns
    open: str = ""  # the id of the turn that further records belong to
    waiting: Turn | None = None  # that turn, while it is too empty to be stored
    notes: dict[str, str] = {}  # the reader's own; ids and flags, never text
    bad_lines: int = 0
    long_lines: int = 0
    strange: bool = False  # some content was not understood
    excused: bool = False  # some content was understood and is rightly no turn


class Transcript:
    """Collects the turns that changed. A reader calls `deliver` to hand them on early."""

    def __init__(
        self,
        agent: AgentSpec,
        cursor: Cursor | None = None,
        open_turn: Turn | None = None,
        *,
        deliver: Callable[["Transcript"], None] = lambda _: None,
        known_folders: Callable[[], Iterable[str]] = tuple,
        templates: Templates | None = None,
        output_of: str = "",
        inputs_of: Collection[str] = (),
    ) -> None:
        self.agent = agent.id
        self._spec = agent
        self._templates = templates if agent.command_folders else None
        self._effects = agent.tool_effects()
        self._refusal = re.compile(agent.refusals or "(?!)")
        self.cursor = cursor or Cursor()
        self.turn = open_turn
        self.known_folders = known_folders
        self.outputs: list[tuple[str, str]] = []  # of the turn `output_of`
        self.inputs: list[Input] = []  # of that and the turns `inputs_of`, less the refused ones
        self.passed_over: set[str] = set()  # ids of what looked like turns and were none
        self._deliver = deliver
        self._output_of = output_of
        self._inputs_of = {output_of, *inputs_of}
        self._changed: dict[str, Turn] = {}
        self._retracted: list[str] = []
        self._latest: Moment = None  # parsed once for each turn, not for each record

    def deliver(self) -> None:
        self._deliver(self)

    def take(self) -> tuple[list[Turn], list[str]]:
        """The turns changed and the ids retracted since the last call."""
        self._settle_time()
        turn = self.turn
        if turn:
            self._changed[turn.id] = turn
        self.cursor.open = turn.id if turn else ""
        self.cursor.waiting = turn if turn and turn.empty else None
        taken = [turn for turn in self._changed.values() if not turn.empty], self._retracted
        self._changed, self._retracted = {}, []
        return taken

    def restart(self) -> None:
        """Read the log from its beginning. Stable ids keep its turns from counting twice."""
        self.cursor, self.turn = Cursor(), None

    def id_for(self, key: str) -> str:
        return digest(f"{self.agent}:{key}")

    def begin(self, key: str, moment: Moment, typed: str = "", trigger: str = "") -> Turn | None:
        """Start a turn. `key` must be the same in every copy of it, and unique otherwise."""
        cursor, previous, turn_id = self.cursor, self.turn, self.id_for(key)
        if self._templates and (command := self._templates.unexpand(self._spec, cursor.cwd, typed)):
            trigger, typed = command
        typed = own_words(typed)
        if previous and typed and previous.typed == [typed] and not previous.answered:
            previous.finished = previous.failed = previous.interrupted = False
            return previous  # a retry
        self.close()
        if turn_id in cursor.recent:
            return None
        started = seconds(moment)
        cursor.count += 1
        cursor.recent.append(turn_id)
        del cursor.recent[:-REMEMBERED_TURNS]
        turn = Turn(turn_id, cursor.session, cursor.count, started, started, cursor.cwd, trigger)
        turn.headless = cursor.headless
        if previous:
            turn.queued, previous.queued = previous.queued, []
            if any(todo.open for todo in previous.todos):
                turn.todos = list(previous.todos)
        self.turn = turn
        turn.typed = [typed] if typed else []
        return turn

    def close(self) -> None:
        """End the open turn for good: what follows is no part of it."""
        self._settle_time()
        turn, self.turn = self.turn, None
        if turn and turn.empty:
            self.cursor.count -= 1
            del self.cursor.recent[-1:]
            self.cursor.excused = True
            self.passed_over.add(turn.id)
        elif turn:
            turn.finished, turn.calls = True, {}
            self._changed[turn.id] = turn

    def pass_over(self, key: str = "") -> None:
        """Leave out a generated prompt, such as a heartbeat, and the answer to it."""
        self.close()
        self.cursor.excused = True
        self.passed_over.add(self.id_for(key))

    def disown(self, key: str) -> None:
        """Leave out a generated prompt that only prolongs the open turn, as a stop hook's does."""
        self.passed_over.add(self.id_for(key))

    def retract(self, count: int) -> None:
        self.pass_over()
        for _ in range(min(count, len(self.cursor.recent))):
            self.retract_id(self.cursor.recent.pop())
            self.cursor.count -= 1

    def retract_id(self, turn_id: str) -> None:
        self._changed.pop(turn_id, None)
        self._retracted.append(turn_id)

    def say(self, typed: str) -> None:
        if self.turn and (typed := own_words(typed)) and typed not in self.turn.typed:
            self.turn.typed.append(typed)

    def reply(self, text: str) -> None:
        if not self.turn:
            self.cursor.strange = True
        elif (text := text.strip()) and self.turn.replies[-1:] != [text]:
            self.turn.replies.append(text)

    def call(self, call_id: str, tool: str, arguments: Arguments) -> None:
        turn = self.turn
        if not turn or call_id in turn.calls:
            return
        turn.tools[tool] = turn.tools.get(tool, 0) + 1
        turn.finished = False
        call, effect = Call(tool, arguments.file()), self._effects.get(tool.lower())
        if effect == "write":
            call.files = (call.subject,)
        elif effect in ("shell", "patch"):
            command = arguments.command_line()
            patch = arguments.patch_text() or command
            call.files = tuple(patch_paths(patch)) if "*** Begin Patch" in patch else ()
            if not call.files:
                call.subject = shortened(command, LONGEST_DETAIL)
                if call.subject not in turn.commands:
                    _add(turn.commands, call.subject)
                    _add(turn.not_run, call.subject)
        elif effect == "plan" and (todos := arguments.todo_list()) is not None:
            self.plan(todos)
        if self.wants_inputs and effect in ("write", "shell", "patch"):
            patch = arguments.patch_text() or arguments.command_line()
            writes = [arguments.write()] if effect == "write" else patch_writes(patch)
            self.keep_input(call_id, "" if call.files else call.subject, writes)
        if len(turn.calls) < MOST_ITEMS:
            turn.calls[call_id] = call

    def result(
        self,
        call_id: str,
        output: msgspec.Raw | str,
        *,
        failed: bool = False,
        refused: bool = False,
    ) -> None:
        """Note a call's result. A file counts as written only now: the call may be refused."""
        turn = self.turn
        if not turn or not (call := turn.calls.pop(call_id, None)):
            return
        if turn.id == self._output_of:
            self.outputs.append((f"{call.tool} {call.subject}".strip(), text_of(output)))
        if failed:
            label = call.subject.partition("\n")[0] or call.tool
            error = text_of(output).strip()[:LONGEST_DETAIL]
            _add(turn.failures, f"{label}: {error}")
            refused = refused or GUARD_MARK in error or self.is_refusal(error)
        elif call.files:
            self.wrote(call.files)
        if not refused and call.subject in turn.commands:
            _add_step(turn, "failed" if failed else "ran", turn.commands.index(call.subject))
            if call.subject in turn.not_run:
                turn.not_run.remove(call.subject)
        if self.inputs and (refused or (failed and call.files)):
            self.inputs = [one for one in self.inputs if one.call_id != call_id]

    @property
    def wants_inputs(self) -> bool:
        return bool(self.turn and self.turn.id in self._inputs_of)

    def keep_input(self, call_id: str, command: str, writes: Iterable[FileUse]) -> None:
        writes = [use.at(_absolute(use.path, self.cursor.cwd)) for use in writes]
        self.inputs.append(Input(self.turn.id if self.turn else "", call_id, command, writes))

    def is_refusal(self, output: str) -> bool:
        """Whether a call's result begins as this agent's refusals do."""
        return bool(self._refusal.match(output))

    def plan(self, todos: list[Todo]) -> None:
        if turn := self.turn:
            turn.todos, turn.planned = todos[:MOST_ITEMS], True

    def wrote(self, paths: Iterable[str]) -> None:
        if turn := self.turn:
            for path in filter(None, paths):
                _add(turn.files, file := _absolute(path, self.cursor.cwd))
                if file in turn.files:
                    _add_step(turn, "wrote", turn.files.index(file))

    def touch(self, moment: Moment) -> None:
        self._latest = moment or self._latest

    def finish(self, *, error: str = "", interrupted: bool = False) -> None:
        if turn := self.turn:
            turn.finished, turn.failed, turn.interrupted = True, bool(error), interrupted
            _add(turn.failures, error.strip()[:LONGEST_DETAIL])

    def _settle_time(self) -> None:
        if self.turn:
            self.turn.ended = max(self.turn.ended, seconds(self._latest))
        self._latest = None


def digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "replace"), digest_size=6).hexdigest()


def _add(items: list[str], item: str) -> None:
    if item and len(items) < MOST_ITEMS and item not in items:
        items.append(item)


def _add_step(turn: Turn, step: Step, place: int) -> None:
    if len(turn.steps) < MOST_STEPS and (step != "wrote" or turn.steps[-1:] != [(step, place)]):
        turn.steps.append((step, place))


def _absolute(path: str, cwd: str) -> str:
    # Logs may come from another system, so the folder's own style decides.
    if path.startswith("/") or not cwd:
        return path
    style = posixpath if cwd.startswith("/") else ntpath
    return str(style.normpath(style.join(cwd, path)))
