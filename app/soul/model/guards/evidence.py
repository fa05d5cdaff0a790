"""The past calls that a guard would have stopped."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from soul.model.base.text import one_line, shortened
from soul.model.guards.drafts import ACTIONS
from soul.model.guards.matching import place_of, stops_command, stops_write, sure_parts
from soul.model.guards.store import Guard
from soul.model.history.history import History
from soul.model.history.recent import OWN_AGENT, scope
from soul.model.history.records import LONGEST_COMMAND
from soul.model.history.search.index import phrase
from soul.model.history.turns import StoredTurn
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

TURNS_AT_ONCE = 500
REMEMBERED_GUARDS = 200
LONGEST_REQUEST = 50
WORKTREE = r".*[/\\]\.?worktrees[/\\][^/\\]+"  # it may be gone by now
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


class Evidence:
    def __init__(self, storage: Storage, projects: Projects, history: History) -> None:
        self._database = storage.database
        self._home = storage.locations.home
        self._projects = projects
        self._history = history
        # For each guard, what it made of each turn, by the turn's id and size.
        self._judged: dict[Guard, dict[tuple[str, int], list[PastCall]]] = {}

    def past_calls(self, guard: Guard, root: Path | None) -> list[PastCall]:
        """List the calls that a guard would have stopped, newest first."""
        guard = replace(guard, rule="")
        if len(self._judged) > REMEMBERED_GUARDS:
            self._judged.clear()
        judged = self._judged.setdefault(guard, {})
        turns = self._turns_with_its_words(guard, root)
        new = [key for key in turns if key not in judged]
        for first in range(0, len(new), TURNS_AT_ONCE):
            batch = new[first : first + TURNS_AT_ONCE]
            stored = self._history.stored([turn for turn, _ in batch])
            for key in batch:
                judged[key] = self._judge(guard, stored[key[0]]) if key[0] in stored else []
        return [call for key in turns for call in judged[key]]

    def _turns_with_its_words(self, guard: Guard, root: Path | None) -> list[tuple[str, int]]:
        condition, values = scope(self._history.catalog.ids_of(root))
        choices = [" AND ".join(_search_terms(parts)) for parts in sure_parts(guard)]
        if not choices:
            return []
        if all(choices):
            self._history.store.index.bring_up_to_date()
            condition += " AND serial IN (SELECT rowid FROM turn_index WHERE turn_index MATCH ?)"
            values.append(" OR ".join(f"answered : ({choice})" for choice in choices))
        sql = f"""SELECT id, length(body) FROM turns WHERE {condition} AND agent != '{OWN_AGENT}'
            ORDER BY started DESC"""
        return [(row[0], row[1]) for row in self._database.rows(sql, values)]

    def _judge(self, guard: Guard, turn: StoredTurn) -> list[PastCall]:
        request = shortened(one_line(turn.request), LONGEST_REQUEST)
        about = (turn.id, turn.agent, turn.project, turn.started, request)
        calls = [*(self._files(guard, turn) if guard.write else _commands(guard, turn))]
        return [
            PastCall(what, *about, guard.ask and _asks_for(guard, what, turn.prompt))
            for what in reversed(calls)
        ]

    def _files(self, guard: Guard, turn: StoredTurn) -> Iterator[str]:
        for name in turn.files_written:
            file = Path(name)
            worktree = re.match(WORKTREE, name)
            known = (worktree and worktree[0], turn.project, turn.cwd)
            usual = (Path(folder) for folder in known if folder)
            top = (
                next(filter(file.is_relative_to, usual), None)
                or place_of(file, self._projects, Path(turn.cwd))[1]
            )
            if stops_write(guard, file, top, self._home):
                yield file.relative_to(top).as_posix() if file.is_relative_to(top) else name


def _commands(guard: Guard, turn: StoredTurn) -> Iterator[str]:
    for command in turn.commands:
        is_cut = len(command) >= LONGEST_COMMAND
        if command not in turn.not_run and stops_command(guard, command, may_be_cut=is_cut):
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
