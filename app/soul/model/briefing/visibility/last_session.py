"""Checks the forecast against what the log of the agent's last session says it loaded."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from soul.model.agents.formats.markdown import FRONT_MATTER, strip_block, without_comments
from soul.model.agents.instructions import SeenFile
from soul.model.agents.logs.loaded import SessionStart, session_start
from soul.model.agents.registry import agent_named
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_file, repository_folders
from soul.model.briefing.reports import Difference, Outcome, SessionCheck
from soul.model.briefing.visibility.context import AgentContext
from soul.model.history.recent import scope
from soul.model.history.records import TurnRecord
from soul.model.history.withheld import Withheld
from soul.model.projects.projects import Projects
from soul.model.storage.storage import Storage

SESSIONS_SEARCHED = 50


class LastSession:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self._projects = projects

    def check(self, context: AgentContext) -> SessionCheck | None:
        """Compare, unless no log says what was loaded, or files or settings have since changed."""
        agent = agent_named(context.agent)
        with suppress(OSError, ValueError, SoulError):
            if (
                agent.load_record
                and context.folder
                and (log := self._log(context.agent, context.folder))
            ):
                start = session_start(log, agent.spec, agent.load_record)
                return start and _LoadCheck(context, context.folder, start, Path(log)).result()
        return None

    def _log(self, agent: str, folder: Path) -> str | None:
        """Find the log of the latest scanned session that began in this very folder."""
        database, root = self._storage.database, self._projects.around(folder).path
        if not database.path.exists():
            return None
        withheld = Withheld(self._storage, self._projects.exclusion())
        condition, values = scope(self._projects.ids_of(root), agent, withheld=withheld)
        rows = database.rows(
            f"SELECT * FROM turns WHERE {condition} AND number = 1 ORDER BY started DESC LIMIT ?",
            (*values, SESSIONS_SEARCHED),
        )
        turns = (TurnRecord.from_row(row).turn for row in rows)
        log = next((turn.log[0] for turn in turns if os.path.realpath(turn.cwd) == str(folder)), "")
        return log if is_file(Path(log)) else None


class _LoadCheck:
    """Compares a forecast with a log by lines: logs hold text, and a file can come in part."""

    def __init__(self, context: AgentContext, folder: Path, start: SessionStart, log: Path) -> None:
        self._context = context
        self._start = start
        self._ended = max(log.stat().st_ctime, log.stat().st_mtime)
        self._folders = repository_folders(folder)
        self._top = self._folders[0]
        self._logged = _squeezed(start.loaded.text)

    def result(self) -> SessionCheck | None:
        # The agent rewrites its notes as it works, and most logs leave them out.
        notes = {file.path for file in self._context.instructions.notes(self._folders[-1])}
        files = [f for f in self._context.files if f.path not in notes and not f.twin_of]
        if self._is_outdated(files):
            return None
        # One global file can shadow or import another, so they are checked together or not at all.
        outer = [file.path for file in files if not file.path.is_relative_to(self._top)]
        if not self._start.loaded.has_global_files or any(map(self._has_changed, outer)):
            files = [file for file in files if file.path not in outer]
        return SessionCheck(self._start.time, tuple(self._differences(files)))

    def _differences(self, files: list[SeenFile]) -> Iterator[Difference]:
        expected = _squeezed("\n".join(file.received for file in self._context.files))
        for file in files:
            if file.is_garbled:
                continue
            lines = _lines(file.received or file.text)
            if not file.received:
                own = [line for line in lines if line not in expected]
                if own and all(line in self._logged for line in own):
                    yield Difference(file.path, "loaded")
            elif lacking := [line for line in lines if line not in self._logged]:
                given = _squeezed(self._start.all_text)
                is_lost = any(line not in given for line in lacking)
                outcome: Outcome = "partly_loaded" if len(lacking) < len(lines) else "not_loaded"
                yield Difference(file.path, outcome, is_lost)

    def _is_outdated(self, files: list[SeenFile]) -> bool:
        """Whether something has changed that decides which files are loaded, and how far."""
        settings = self._context.instructions.settings_read
        own = [file.path for file in files if file.path.is_relative_to(self._top)]
        if any(map(self._has_changed, [*own, *settings])):
            return True
        # A deleted file leaves only its folder's time. A session adds files there itself, so an
        # earlier change counts only if the log holds text that is in no file now.
        known = _squeezed("\n".join(file.text for file in self._context.files))
        has_lost_text = any(line not in known for line in _lines(self._start.loaded.text))
        inner = (path.parent for path in settings if path.is_relative_to(self._top))
        changed = max(at.stat().st_mtime for at in (*self._folders, *inner) if at.is_dir())
        return changed > (self._start.time if has_lost_text else self._ended)

    def _has_changed(self, path: Path) -> bool:
        """Whether a file is newer than the session, also by being moved or copied in."""
        if not is_file(path):
            return False
        if os.name == "nt" and path.parent.stat().st_mtime > self._ended:
            return True  # there a move shows only in the folder's time
        statuses = (path.stat(), path.lstat())
        return any(s.st_mtime > self._start.time or s.st_ctime > self._ended for s in statuses)


def _lines(text: str) -> list[str]:
    """List the lines that every agent passes on as they are: no comment, import or front matter."""
    front = re.match(FRONT_MATTER, text)
    body = strip_block(text[front.end() :] if front else text)
    lines = without_comments(body.replace("<!--", "@<!--")).split("\n")
    return [_squeezed(line) for line in lines if "@" not in line and re.search(r"\w", line)]


def _squeezed(text: str) -> str:
    return " ".join(text.replace("&lt;", "<").replace("&gt;", ">").split())
