"""Past turns: reading them from the agents' logs, and finding them again."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from soul.model.agents.formats.command_line import WINDOWS, powershell_string
from soul.model.agents.logs.reader import Log, LogError
from soul.model.agents.logs.transcript import Input, Transcript, Turn
from soul.model.agents.registry import SPECS, agent_named
from soul.model.base.secrets import mask_secrets
from soul.model.history.catalog import Catalog
from soul.model.history.ingest.corrections import Corrections
from soul.model.history.ingest.scanner import DAY, Scanner
from soul.model.history.queue import TurnQueue
from soul.model.history.recent import OWN_AGENT, TurnSummary, recent_summaries
from soul.model.history.records import TurnRecord
from soul.model.history.store import TurnStore
from soul.model.history.traces import Traces
from soul.model.history.turns import StoredTurn
from soul.model.history.withheld import Withheld
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

GONE = "Tool output is no longer available: the original log is gone or was rewritten."
RECENT_SECONDS = 90 * DAY
_PLAIN_ID = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)  # so that it cannot pass for an option


class ToolOutput(Struct, frozen=True):
    """A tool call's output, which is too bulky to store and so is read from the log."""

    call: str
    text: str


class _Passed(Exception):
    """Stops reading a log once the wanted turn has gone by."""


def tool_output(record: TurnRecord) -> list[ToolOutput] | None:
    """Read a turn's tool output from its log, masked. None if the log no longer has it."""
    if not record.turn.tools or record.agent not in SPECS:
        return []
    transcript = read_again(record)
    if not transcript.outputs and record.turn.id not in transcript.cursor.recent:
        return None
    return [ToolOutput(mask_secrets(call), mask_secrets(text)) for call, text in transcript.outputs]


def read_again(record: TurnRecord) -> Transcript:
    """Read a turn's log as far as that turn, for its tools' inputs and outputs."""
    turn, agent = record.turn, agent_named(record.agent)

    def stop_when_passed(transcript: Transcript) -> None:
        transcript.take()
        if transcript.outputs and transcript.cursor.open != turn.id:
            raise _Passed

    transcript = Transcript(agent.spec, deliver=stop_when_passed, output_of=turn.id)
    with suppress(_Passed, OSError, ValueError, LogError):
        agent.logs.read(Log(*turn.log, "", 0, 0), transcript)
    return transcript


def inputs_of(records: Iterable[TurnRecord]) -> dict[str, list[Input]]:
    """Read what these turns' calls were given, going over each log once."""
    logs, found = defaultdict[tuple[str, ...], set[str]](set), defaultdict[str, list[Input]](list)
    for record in (record for record in records if record.agent in SPECS):
        logs[record.agent, *record.turn.log].add(record.turn.id)
    for (name, path, part), turns in logs.items():
        agent = agent_named(name)
        transcript = Transcript(agent.spec, inputs_of=turns)
        with suppress(OSError, ValueError, LogError):
            agent.logs.read(Log(path, part, "", 0, 0), transcript)
        for one in transcript.inputs:
            found[one.turn].append(one)
    return found


class History:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self._projects = projects
        self.store = TurnStore(storage.database)
        self.queue = TurnQueue(storage.database)
        self.catalog = Catalog(storage.database, projects)
        self.catalog_for_agents = Catalog(storage.database, projects, self.withheld)
        self.traces = Traces(storage, projects)
        self.scanner = Scanner(storage, projects)
        self.corrections = Corrections(storage, projects, self.store)

    def withheld(self) -> Withheld:
        return Withheld(self._storage, self._projects.exclusion())

    def recent(
        self, project: Path | str | None = None, *, session: str | None = None, limit: int = 10
    ) -> list[TurnSummary]:
        """The latest summaries that an agent may be given."""
        clones, folder_of = self.catalog.ids_of(project), cache(self._projects.folder_of)
        turns = recent_summaries(self._storage.database, clones, session, self.withheld(), limit)
        return [t._replace(project=t.project and str(folder_of(t.project))) for t in turns]

    def stored(self, turn_ids: Sequence[str]) -> dict[str, StoredTurn]:
        """Load these turns by id, passing over those that are gone or damaged."""
        records, folder_of = self.store.readable(turn_ids), cache(self._projects.folder_of)
        return {turn: record.stored(folder_of) for turn, record in records.items()}

    def tool_output(self, turn_id: str) -> list[ToolOutput] | None:
        """Read a turn's tool output from the original log. None when that is gone."""

        record = self.store.get(turn_id)
        return tool_output(record) if record else None

    def full_context(self, turn: StoredTurn, *, with_output: bool = False) -> str:
        """A turn as recall gives it, with a note if its tool output can no longer be read."""

        outputs: list[ToolOutput] | None = []
        if with_output:
            outputs = self.tool_output(turn.id)
        elif turn.tools and (record := self.store.get(turn.id)):
            log = record.turn.log[0]
            outputs = None if log and not os.path.exists(log) else []
        notes = [GONE] if outputs is None else [f"Output of {o.call}:\n{o.text}" for o in outputs]
        return "\n\n".join([turn.context, *notes])

    def rewrite_summary(self, turn_id: str, summary: str, insights: Sequence[str] = ()) -> bool:
        """Store a model's summary, which stays unless the turn grows. False for an unknown id."""
        with self._storage.database.transaction():
            record = self.store.get(turn_id)
            if record:
                record.rewrite(summary, insights)
                self.store.save([record])
        return record is not None

    def add_own_turn(
        self,
        session: str,
        project: Path | str | None,
        *,
        task: str,
        replies: Sequence[str],
        tools: Mapping[str, int] | None = None,
        summary: str = "",
        insights: Sequence[str] = (),
    ) -> StoredTurn:
        """Store a turn of Soul's own reflection. It is searchable, and yields no candidates."""

        clone = self._projects.id_for_storing(Path(project)) if project else None
        now = self._storage.clock()
        # The task is kept as the trigger, so that it never passes for something typed to an agent.
        turn = Turn(os.urandom(6).hex(), session, 1, now, now, trigger=task, finished=True)
        turn.replies, turn.tools = list(replies), dict(tools or {})
        record = TurnRecord.of(OWN_AGENT, clone, turn)
        if summary:
            record.rewrite(summary, insights)
        self.store.save([record])
        return record.stored(self._projects.folder_of)


class Use(NamedTuple):
    last: float | None  # None for an agent that has left no session
    is_recent: bool


def use_of(agents: Collection[str], history: History, now: float) -> dict[str, Use]:
    """Find when each agent was last used, counting an unread log by its file's time."""
    unread = [found for found, _ in history.scanner.backlog().unread] if agents else []
    uses = {}
    for agent in agents:
        times = [found.log.modified for found in unread if found.agent == agent]
        times += [turn.started for turn in history.catalog.turns(agent=agent, limit=1)]
        last = max(times, default=0.0)
        uses[agent] = Use(last or None, now - last < RECENT_SECONDS)
    return uses


def resume_command(first: StoredTurn, *, windows: bool = WINDOWS) -> str | None:
    """Write the shell command that resumes the session with this first turn. Soul never runs it.

    None if the agent has no such command, or the log names what no quoting makes safe to paste.
    """
    spec = SPECS.get(first.agent)
    if not (spec and spec.resume_arguments and _PLAIN_ID.fullmatch(first.session)):
        return None
    command = " ".join([spec.id, *spec.resume_arguments, first.session])
    return _command_in(first.cwd, command, windows=windows)


def start_command(agent: str, state_file: Path, *, windows: bool = WINDOWS) -> str:
    """Write the command that has an agent carry on from a state file, even if no hook gives it."""
    prompt = f'"Read {state_file.name} and carry on with the work."'
    command = " ".join([agent, *(SPECS[agent].prompt_arguments or ()), prompt])
    return _command_in(str(state_file.parent), command, windows=windows) or command


def _command_in(folder: str, command: str, *, windows: bool = WINDOWS) -> str | None:
    """Write a shell line that runs a command in a folder. None if no quoting makes that safe."""
    if not folder:
        return command
    if not folder.isprintable():
        return None
    if windows:
        return f"Set-Location -LiteralPath {powershell_string(folder)}; if ($?) {{ {command} }}"
    # In fish, a backslash escapes even inside single quotes.
    return None if "\\" in folder else f"cd -- {shlex.quote(folder)} && {command}"
