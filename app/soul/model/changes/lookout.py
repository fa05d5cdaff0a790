"""Looks for what has happened to the memory files. Where nothing has, that is a `stat` for each."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_storable
from soul.model.changes.edits import EditLog
from soul.model.changes.watch import stored_watches
from soul.model.history.records import TurnRecord
from soul.model.history.search.indexing import readable
from soul.model.history.withheld import Withheld
from soul.model.inbox.inbox import Inbox
from soul.model.memory.memory import Memory
from soul.model.storage.database.connection import DatabaseDamagedError
from soul.model.storage.storage import Storage

LOCK = "lookout"
EVERYWHERE = ""
LAST_TURN = "turn at the last look"
TURN_MARK = "serial || ' ' || id || ' ' || length(body)"  # the last keeps its serial as it grows


class Lookout:
    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        inbox: Inbox,
        on_looked: Callable[[list[Path]], None],
    ) -> None:
        self._on_looked = on_looked
        self._storage = storage
        self._database = storage.database
        self._memory = memory
        self._inbox = inbox

    def look(self, is_wanted: Callable[[], bool] = lambda: True) -> list[Message]:
        """Record the edits since the last look, and offer new notes. Gives what cannot be read.

        The logs should have been read just before, since they name the authors.
        """
        failures, changed = list[Message](), list[Path]()
        with self._storage.files.lock(LOCK):
            watches, occasions = stored_watches(self._database), self._occasions()
            stale = {
                place: occasion
                for place, occasion in occasions.items()
                if not (place in watches and watches[place].is_current(occasion))
            }
            EditLog(self._storage).drop_lapsed_texts()
            since, last_turn = self._database.fact(LAST_TURN), self._last_turn()
            if stale or since != last_turn:
                from soul.model.changes.inspection import Inspection  # noqa: PLC0415 - seldom due

                inspection = Inspection(
                    self._storage, self._memory, self._inbox, lambda: self._turns_after(since)
                )
                inspection.recorder.name_late_authors()
                for place, occasion in takewhile(lambda _: is_wanted(), stale.items()):
                    root = Path(place) if place else None
                    try:
                        if watch := inspection.inspect(root, occasion, watches.get(place)):
                            watches[place] = watch
                            changed += [root] if root else []
                    except DatabaseDamagedError:
                        raise
                    except SoulError as error:
                        failures.append(error.message)
                if since != last_turn and is_wanted() and not inspection.is_put_off:
                    self._database.set_fact(LAST_TURN, last_turn)
        try:
            self._on_looked(changed)
        except SoulError as error:
            failures.append(error.message)
        troubles = (t for place in occasions if place in watches for t in watches[place].troubles)
        return list(dict.fromkeys([*failures, *map(Message.from_json, troubles)]))

    def _occasions(self) -> dict[str, str]:
        """List the places, each with what would call for a close look although no stamp changed."""
        projects, agents = self._memory.projects, self._memory.note_stores.agent_ids()
        excluded, shared = projects.exclusion(), f"{self._storage.memory_folder} {agents}"
        roots, clones = projects.roots(), projects.registrar.clones
        others = (clone for clone in clones.by_path.values() if clone.path not in roots)
        roots |= {one.path: roots[main] for one in others if (main := clones.main_of(one)) in roots}
        return {EVERYWHERE: shared} | {
            str(root): f"{used} {root in excluded.roots} {shared}"
            for root, used in roots.items()
            if is_storable(str(root))
        }

    def _last_turn(self) -> str:
        return (
            self._database.value(f"SELECT {TURN_MARK} FROM turns ORDER BY serial DESC LIMIT 1")
            or ""
        )

    def _turns_after(self, last_turn: str | None) -> list[TurnRecord]:
        """Load the turns that have come or grown since, unless they are excluded."""
        if last_turn is None or last_turn == self._last_turn():
            return []
        withheld = Withheld(self._storage, self._memory.projects.exclusion())
        rows = self._database.rows(
            f"SELECT * FROM turns WHERE serial >= ? AND {TURN_MARK} != ? AND {withheld.condition}",
            [int(last_turn.partition(" ")[0] or 0), last_turn, *withheld.values],
        )
        return list(filter(None, map(readable, rows)))
