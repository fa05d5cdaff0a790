"""What the page's two lists say: the agents, and all that one of them is given."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from soul.gui.app import App
from soul.gui.kit.language import counted, number, say, tr
from soul.gui.kit.rows import Row, captioned
from soul.gui.statuses import marked_name
from soul.model.agents.formats.markdown import strip_block
from soul.model.agents.instructions import SeenFile
from soul.model.base.paths import relative_name
from soul.model.base.text import estimate_tokens
from soul.model.briefing.reports import AgentStatus, Arrival, Visibility
from soul.model.guards.guards import describe


class Given(NamedTuple):
    """Something that an agent has, or lacks."""

    name: str
    text: str
    file: Path | None = None
    line: int = 0  # to open the file at
    tokens: int = 0  # that it costs every session


def agent_rows(statuses: Sequence[AgentStatus], arrivals: Mapping[str, Arrival]) -> list[Row]:
    def row(status: AgentStatus) -> Row:
        misses = arrivals[status.agent].misses if status.agent in arrivals else ()
        trouble = say(misses[0].label) if misses else ""
        return Row(
            status.agent, marked_name(status.agent), trouble, dot="amber" if misses else "good"
        )

    def plain(state: str) -> list[Row]:
        return [Row(s.agent, marked_name(s.agent)) for s in statuses if s.state == state]

    return [
        *(row(status) for status in statuses if status.agent in arrivals),
        *captioned(tr("Not connected"), plain("not_connected")),
        *captioned(tr("Not found"), plain("not_found")),
    ]


class GivenRows:
    """Words one agent's forecast. It reads files, so it runs on the reads thread."""

    def __init__(self, app: App, seen: Visibility, root: Path) -> None:
        self._app = app
        self._seen = seen
        self._root = root

    def all(self) -> list[Row]:
        seen = self._seen
        files = [file for file in seen.distinct_files if not seen.is_carried(file)]
        later = [file for file in files if file.status == "on_demand" or file.path in seen.scopes]
        first = [file for file in files if file not in later and file.received]
        unread = [f for f in files if f not in (*later, *first) and f.path not in seen.supplied]
        return [
            *captioned(
                tr("At the start of a session"),
                [*(self._own(file) for file in first if file.tokens), *self._from_soul()],
            ),
            *captioned(tr("When it touches a file"), list(map(self._scoped, later))),
            *captioned(tr("Held to"), self._guards()),
            *captioned(tr("Not read"), list(map(self._unread, unread))),
        ]

    def _own(self, file: SeenFile) -> Row:
        check = self._seen.last_session
        is_lost = check and any(one.is_lost and one.path == file.path for one in check.differences)
        trouble = tr("Missed last time") if is_lost else self._cut(file)
        notes = [self._link(file), self._importer(file)]
        if self._app.soul.memory.note_stores.holding(file.path, self._root):
            notes.append(tr("its own notes"))
        return self._row(file, strip_block(file.received), notes, trouble, file.tokens)

    def _scoped(self, file: SeenFile) -> Row:
        notes = [*self._seen.scopes.get(file.path, ())]
        notes += [tr("from Soul")] * (file.path in self._seen.supplied)
        trouble = tr("Not read") if file.status == "ignored" else self._cut(file)
        return self._row(file, file.text, notes, trouble)

    def _unread(self, file: SeenFile) -> Row:
        given = Given(str(file.path), file.text, file.path)
        return Row(given, self._name(file.path), note=say(file.reason) if file.reason else "")

    def _from_soul(self) -> Iterator[Row]:
        for section in self._seen.prefix.sections:
            source, title = section.source, say(section.title)
            title = self._name(source) if source and section.name == "project_memory" else title
            given = Given(
                f"{section.name} {source}", section.text.strip(), source, 0, section.tokens
            )
            blocks = (f.path for f in self._seen.files if section.text.strip() in f.received)
            within = [tr("in {file}", file=self._name(path)) for path in blocks]
            note = ", ".join([tr("from Soul"), *within[:1]])
            yield Row(given, title, aside=number(section.tokens), note=note)

    def _guards(self) -> list[Row]:
        if not (guards := self._app.soul.guards.holding_in(self._root)):
            return []
        text = "\n\n".join(f"{guard.rule}\n  {say(describe(guard))}" for guard in guards)
        given, title = (
            Given("guards", text),
            counted("{count} guard", "{count} guards", len(guards)),
        )
        if self._seen.status.state != "connected":
            return [Row(given, title, aside=tr("Guards are off"), tone="warning")]
        stops = sum(map(self._app.stops.count, guards))
        stopped = counted("stopped {count} call in all", "stopped {count} calls in all", stops)
        return [Row(given, title, aside=stopped if stops else "")]

    def _row(self, file: SeenFile, text: str, notes: list[str], trouble: str, cost: int = 0) -> Row:
        given = Given(str(file.path), text, file.path, (file.cut_line or 1) - 1, cost)
        return Row(
            given,
            self._name(file.path),
            aside=" · ".join(filter(None, [trouble, number(cost or estimate_tokens(text))])),
            tone="warning" if trouble else "muted",
            note=", ".join(filter(None, notes)),
        )

    def _name(self, path: Path) -> str:
        path = self._seen.links.get(path, path) if path.is_relative_to(self._root) else path
        if path.is_relative_to(self._root):
            return relative_name(path, self._root)
        is_note = self._app.soul.memory.note_stores.holding(path, self._root)
        return path.name if is_note else self._app.short_path(path)

    def _link(self, file: SeenFile) -> str:
        is_renamed = self._seen.links.get(file.path, file.path).name != file.path.name
        is_renamed &= file.path.is_relative_to(self._root)
        return tr("through its link, {name}", name=file.path.name) if is_renamed else ""

    def _importer(self, file: SeenFile) -> str:
        return tr("imported by {name}", name=file.imported_by.name) if file.imported_by else ""

    def _cut(self, file: SeenFile) -> str:
        is_cut = file.status == "cut" and file.path not in self._seen.supplied
        return tr("Cut at line {line}", line=file.cut_line) if is_cut else ""
