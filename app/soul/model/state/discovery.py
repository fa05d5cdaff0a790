"""Rebuilds a project's session state from its recent turns, without a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from soul.model.base.merge import unified_diff
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import exists, is_folder
from soul.model.base.secrets import mask_json, mask_secrets
from soul.model.history.catalog import Catalog
from soul.model.history.turns import StoredTurn
from soul.model.memory.markdown.sections import sections_of
from soul.model.memory.memory import Memory
from soul.model.state import progress
from soul.model.state.fields import Value
from soul.model.state.reading import State
from soul.model.state.session_states import SessionStates
from soul.model.storage.files.files import TextEdit

DEFAULT_LIMIT = 20
RECENCY_DECAY = 0.9
RECENT_TURNS = 50
SAME_WORK_SECONDS = 24 * 3600  # between work and a question that is an aside to it
WORK_HEADING = "Recent work (from Soul)"


class NoTurnsError(SoulError):
    """There is nothing to rebuild a state from."""


class Discovered(Struct, frozen=True):
    path: Path
    changes: dict[str, Value]
    snippets: int  # how many turns were used
    source: StoredTurn  # the best of them
    score: float
    work: tuple[str, ...] = ()  # the items under `WORK_HEADING`

    @property
    def meta(self) -> dict[str, Any]:
        turn = self.source
        top = {"id": turn.id, "agent": turn.agent, "session": turn.session, "number": turn.number}
        return {"snippetCount": self.snippets, "topSource": top | {"score": round(self.score, 2)}}


class Discovery:
    """Rebuilds a state's fields from recent turns. Of the body, it writes only its own section."""

    def __init__(self, states: SessionStates, memory: Memory, catalog: Catalog) -> None:
        self._states = states
        self._memory = memory
        self._projects = memory.projects
        self._catalog = catalog

    def preview(
        self, path: Path, query: str = "", limit: int = DEFAULT_LIMIT, min_score: float = 0.0
    ) -> Discovered:
        """What the state at `path` would become. Raises when there is nothing to go by."""
        project = self._projects.around(path.parent)
        scored = self._scored(project.path, path.parent, query, limit)
        scored = [(score, turn) for score, turn in scored if score >= min_score]
        if not scored:
            if query.strip():
                raise NoTurnsError(
                    "No turn matches “{query}”, so nothing was written.", query=query
                )
            raise NoTurnsError(
                "There is no history for {project}, so nothing was written.", project=project.title
            )
        score, source = max(scored, key=lambda found: found[0])
        turns = [turn for _, turn in scored]
        if query.split():  # or else they are in order already
            turns.sort(key=lambda turn: turn.started, reverse=True)
        session = [turn for turn in turns if turn.session == source.session]
        state = self._states.read(path)
        changes = self._changes(state, session, progress.task([*session, *turns]))
        if not state.fields.project:
            changes = {"project": project.title, **changes}
        work = tuple(map(mask_secrets, progress.recent_work(session)))
        return Discovered(path, mask_json(changes), len(turns), source, score, work)

    def apply(self, discovered: Discovered) -> State:
        return self._states.write(discovered.path, discovered.changes, *self._bodies(discovered))

    def hand_over(self, path: Path) -> Message | None:
        """Refresh a state for another agent, as a change that can be undone. Or say why not."""
        try:
            edit = self._edit(self.preview(path))
        except NoTurnsError as error:
            return error.message
        self._memory.change(Message("Refreshed the state"), {path: edit})
        return None

    def state_files(self, root: Path) -> list[Path]:
        """The project's own, then those of subfolders and worktrees that agents have been in."""
        turns = self._in_clone(root, self._catalog.turns(root, limit=RECENT_TURNS))
        folders = (Path(turn.cwd) for turn in turns if is_folder(Path(turn.cwd)))
        others = filter(exists, map(self._states.nearest, dict.fromkeys(folders)))
        return list(dict.fromkeys([self._states.own_file(root), *others]))

    def diff(self, discovered: Discovered) -> str:
        text = self._states.read(discovered.path).text
        return unified_diff(text, self._edit(discovered)(text))

    def _edit(self, discovered: Discovered) -> TextEdit:
        return self._states.edit(discovered.path, discovered.changes, *self._bodies(discovered))

    def _bodies(self, discovered: Discovered) -> tuple[str | None, str]:
        """Give the body with the recent work, or None if it stays, and the body as it is."""
        old = self._states.read(discovered.path).body
        lines = old.split("\n")
        own = (section.lines for section in sections_of(old) if section.title == WORK_HEADING)
        rows = next(own, range(len(lines), len(lines)))
        items = "".join(f"- {item}\n" for item in discovered.work)
        if not (items or rows):
            return None, old
        before, after = "\n".join(lines[: rows.start]), "\n".join(lines[rows.stop :])
        parts = (
            before.rstrip(),
            items and f"## {WORK_HEADING}\n\n{items.rstrip()}",
            after.rstrip(),
        )
        return "\n\n".join(filter(None, parts)) + "\n", old

    def _scored(
        self, root: Path, folder: Path, query: str, limit: int
    ) -> list[tuple[float, StoredTurn]]:
        """Score turns from 0 to 1: the share of the query's words, fading with rank."""
        words = query.casefold().split()
        if words:
            turns = self._catalog.recall(root, keywords=words, limit=limit)
        else:
            turns = self._catalog.turns(root, limit=limit * 3)
        turns = [turn for turn in turns if progress.tells_of_work(turn)]
        turns = self._in_clone(root, turns) or turns
        work = [turn for turn in turns if not progress.is_aside(turn)]
        if work and not words and turns[0].started - work[0].started < SAME_WORK_SECONDS:
            turns = work
        # The state of a subfolder or worktree is about the work that was done there.
        inside = [
            turn for turn in turns if folder != root and Path(turn.cwd).is_relative_to(folder)
        ]
        return [
            (_share(words, turn) * RECENCY_DECAY**rank, turn)
            for rank, turn in enumerate((inside or turns)[:limit])
        ]

    def _in_clone(self, root: Path, turns: list[StoredTurn]) -> list[StoredTurn]:
        # Another clone has other work, and a state of its own.
        roots = {folder: self._projects.root_of(folder) for folder in {turn.cwd for turn in turns}}
        return [turn for turn in turns if roots[turn.cwd] == root]

    def _changes(self, state: State, session: Sequence[StoredTurn], task: str) -> dict[str, Value]:
        # What the turns do not tell is kept, unless it belongs to an earlier task.
        found = {"task": task, "last_action": progress.last_action(session)}
        changes: dict[str, Value] = {key: value for key, value in found.items() if value}
        steps = progress.next_steps(session)
        moved_on = session[0].started > state.changed_at
        was_left = self._states.is_stale(state) or state.fields.status == "done"
        if steps is not None:
            changes["next_steps"] = steps
        elif moved_on and was_left and task != state.fields.task:
            changes["next_steps"] = ()
        if moved_on or not state.fields.status:
            changes["status"] = "done" if steps == () else "active"
        return changes


def _share(words: Sequence[str], turn: StoredTurn) -> float:
    text = turn.context.casefold() if words else ""
    return sum(word in text for word in words) / len(words) if words else 1.0
