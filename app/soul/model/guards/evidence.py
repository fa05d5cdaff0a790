"""The past calls that a guard would have stopped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.text import one_line, shortened
from soul.model.base.tool_requests import FileUse
from soul.model.guards import matching
from soul.model.guards.drafts import ACTIONS
from soul.model.guards.past_sessions import PastSession, commands_run, top_of
from soul.model.guards.shell_files import files_written_by
from soul.model.guards.store import Guard
from soul.model.history.history import History, inputs_of
from soul.model.history.recent import OWN_AGENT, scope
from soul.model.history.search.index import phrase
from soul.model.history.turns import StoredTurn
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

TURNS_AT_ONCE = 500
REMEMBERED_GUARDS = 200
LONGEST_REQUEST = 50
REQUESTING = (
    r"(?:^\s*|\b(?:and|then|please|now|just|can|can you|let's|run|ok|okay|yes) +)`?(?:git )?"
)
REFUSING = r"\b(?:don't|do not|never|not|no|without)\b|不要|别|不用|为什么|为啥|上次|的提交"


class PastCall(Struct, frozen=True):
    """A tool call that really ran. Refused calls are left out."""

    what: str  # the command, or the file
    turn: str
    agent: str
    project: str | None
    at: float
    request: str  # the start of what the person typed
    was_requested: bool  # by the person in that turn, which a rule to ask first allows
    was_prepared: bool = False  # by the command that the guard wants first


TurnKey = tuple[str, int]  # a turn's id and size
Judged = dict[tuple[TurnKey, ...], list[PastCall]]  # for each turn, or each session


class Evidence:
    def __init__(self, storage: Storage, projects: Projects, history: History) -> None:
        self._database = storage.database
        self._home = storage.locations.home
        self._projects = projects
        self._history = history
        self._judged: dict[Guard, Judged] = {}

    def past_calls(self, guard: Guard, root: Path | None) -> list[PastCall]:
        """List the calls that a guard would have stopped, newest first."""
        return [call for call in self.occasions(guard, root) if not call.was_prepared]

    def occasions(self, guard: Guard, root: Path | None) -> list[PastCall]:
        """List those calls, and also the ones before which the wanted command had run."""
        guard = replace(guard, rule="")
        if len(self._judged) > REMEMBERED_GUARDS:
            self._judged.clear()
        judged = self._judged.setdefault(guard, {})
        groups = self._turns_to_judge(guard, root)
        new = [group for group in groups if group not in judged]
        at_once = 1 if guard.after else TURNS_AT_ONCE
        for batch in (new[first : first + at_once] for first in range(0, len(new), at_once)):
            ids = [turn for group in batch for turn, _ in group]
            stored = self._history.stored(ids)
            calls = [*self._judge(guard, [stored[turn] for turn in ids if turn in stored])]
            for group in batch:
                own = {turn for turn, _ in group}
                judged[group] = [call for call in reversed(calls) if call.turn in own]
        return sorted((call for group in groups for call in judged[group]), key=lambda c: -c.at)

    def _turns_to_judge(self, guard: Guard, root: Path | None) -> list[tuple[TurnKey, ...]]:
        """Find the turns with a guard's words, alone or, if order matters, with their sessions."""
        condition, values = scope(self._history.catalog.ids_of(root))
        choices = [" AND ".join(_search_terms(parts)) for parts in matching.sure_parts(guard)]
        if not choices:
            return []
        if all(choices):
            self._history.store.index.bring_up_to_date()
            condition += " AND serial IN (SELECT rowid FROM turn_index WHERE turn_index MATCH ?)"
            values.append(" OR ".join(f"answered : ({choice})" for choice in choices))
        if guard.after:
            condition = f"session IN (SELECT session FROM turns WHERE {condition})"
        sql = f"""SELECT id, length(body), session FROM turns
            WHERE {condition} AND agent != '{OWN_AGENT}' ORDER BY session, number"""
        rows = groupby(self._database.rows(sql, values), lambda row: row[2 if guard.after else 0])
        return [tuple((row[0], row[1]) for row in group) for _, group in rows]

    def _judge(self, guard: Guard, turns: Sequence[StoredTurn]) -> Iterator[PastCall]:
        turns = [turn for turn in turns if not self._is_excepted(guard, turn)]
        if guard.after:
            session = PastSession(guard, self._home, self._uncut(guard, turns))
            for turn in turns:
                for command, was_prepared in session.go_over(turn):
                    yield replace(_call(guard, command, turn), was_prepared=was_prepared)
        elif guard.adding:
            yield from self._additions(guard, turns)
        else:
            for turn in turns:
                found = self._files(guard, turn) if guard.write else _commands(guard, turn)
                yield from (_call(guard, what, turn) for what in dict.fromkeys(found))

    def _uncut(self, guard: Guard, turns: Sequence[StoredTurn]) -> dict[str, str]:
        """Read from the logs the commands that may have lost the guard's with their middle."""
        program = matching.named_command(guard).program
        cut = {
            command: turn.id
            for turn in turns
            for command in turn.commands
            if "…" in command and program in command and not matching.stops_command(guard, command)
        }
        inputs = inputs_of(self._history.store.readable([*cut.values()]).values()) if cut else {}
        return {
            command: one.command
            for command, turn in cut.items()
            for one in inputs.get(turn, ())
            if one.command.startswith(command.partition("…")[0])
        }

    def _is_excepted(self, guard: Guard, turn: StoredTurn) -> bool:
        keys = (
            self._projects.keys_of(Path(turn.project)) if guard.except_in and turn.project else ()
        )
        return not {*keys}.isdisjoint(guard.except_in)

    def _additions(self, guard: Guard, turns: Sequence[StoredTurn]) -> Iterator[PastCall]:
        """Find the writes that added the guard's text. Only the logs hold what was written."""
        turns = [turn for turn in turns if any(self._files(guard, turn))]
        inputs = inputs_of(self._history.store.readable([turn.id for turn in turns]).values())
        for turn in turns:
            for _, _, command, writes in inputs.get(turn.id, ()):
                uses = [*writes, *self._shell_writes(turn, [command])]
                adding = (u.path for u in uses if matching.adds_text(guard, u.new, u.old or ""))
                yield from (_call(guard, what, turn) for what in self._among(guard, turn, adding))

    def _files(self, guard: Guard, turn: StoredTurn) -> Iterator[str]:
        by_shell = (use.path for use in self._shell_writes(turn, commands_run(turn)))
        return self._among(guard, turn, (*turn.files_written, *by_shell))

    def _shell_writes(self, turn: StoredTurn, commands: Iterable[str]) -> Iterator[FileUse]:
        for command in commands:
            yield from files_written_by(command, turn.cwd, str(self._home))

    def _among(self, guard: Guard, turn: StoredTurn, names: Iterable[str]) -> Iterator[str]:
        for file in map(Path, names):
            top = top_of(file, turn) or matching.place_of(file, self._projects, Path(turn.cwd))[1]
            if matching.stops_write(guard, file, top, self._home):
                yield file.relative_to(top).as_posix() if file.is_relative_to(top) else str(file)


def _call(guard: Guard, what: str, turn: StoredTurn) -> PastCall:
    request = shortened(one_line(turn.request), LONGEST_REQUEST)
    was_requested = guard.ask and not guard.after and _asks_for(guard, what, turn.prompt)
    return PastCall(what, turn.id, turn.agent, turn.project, turn.started, request, was_requested)


def _commands(guard: Guard, turn: StoredTurn) -> Iterator[str]:
    for command in commands_run(turn):
        if matching.stops_command(guard, command):
            yield command


def _search_terms(parts: list[str]) -> Iterator[str]:
    """Pick the whole words to search for, since the index holds only stems."""
    for part in parts:
        for word in re.findall(r"(?<=[\W_])[A-Za-z]{2,}(?=[\W_])", part):
            yield f"({phrase(word)} OR {phrase(word)} *)"


def _asks_for(guard: Guard, what: str, prompt: str) -> bool:
    """Whether a clause names the file or orders the action. "The last commit" orders nothing."""
    if guard.write:
        wanted = [re.escape(Path(what).name)]
    else:
        names = [word for word, command in ACTIONS.items() if command == guard.command]
        names += (guard.command, guard.command.split()[-1])
        wanted = [rf"{REQUESTING}{re.escape(n)}\b" if n.isascii() else re.escape(n) for n in names]
    clauses = re.split(r"[,;!?\n，。；！？]|\. | but ", prompt.casefold())
    meant = (clause for clause in clauses if not re.search(REFUSING, clause))
    return any(re.search("|".join(wanted), clause, re.IGNORECASE) for clause in meant)
