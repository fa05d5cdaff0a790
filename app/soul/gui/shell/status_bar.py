"""The foot of the window: each agent's connection, and what is being watched."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QProgressBar, QWidget

from soul.gui.app import App
from soul.gui.kit.language import counted, say, tr
from soul.gui.kit.layouts import refill, row
from soul.gui.kit.widgets import Handler, Line, as_tooltip, button
from soul.gui.shell.monitor import ChangeMonitor
from soul.gui.statuses import notes_on, tone_of
from soul.model.briefing.connect.status import AgentStatus
from soul.model.history.ingest.scanner import ScanFinished, ScanProgress

DOT = 10


class StatusBar(QWidget):
    def __init__(self, app: App, monitor: ChangeMonitor, open_agents: Handler) -> None:
        super().__init__()
        self._app = app
        self._monitor = monitor
        self._open_agents = open_agents
        self._agents = row(spacing=2)
        self.watching = Line()
        self.watching.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.watching.setMinimumHeight(24)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(140)
        self.progress.setAccessibleName(tr("Reading logs…"))
        self.setLayout(row(self._agents, (self.watching, 1), self.progress))
        app.agents_changed.connect(self._show_agents)
        app.theme.changed.connect(self._show_agents)
        monitor.scan_changed.connect(self._show_scan)
        self._show_agents()
        self._show_scan()

    def _show_agents(self) -> None:
        found = [status for status in self._app.agents if status.state != "not_found"]
        troubled = dict.fromkeys(status.state for status in found if status.state != "connected")
        groups = [[status] for status in found if status.state == "connected"]
        groups += [[status for status in found if status.state == state] for state in troubled]
        entries = [self._entry(group) for group in groups]
        if self._app.agents and not found:
            entries = [button(tr("No agents found"), self._open_agents, "status")]
        refill(self._agents, *entries)

    def _entry(self, group: list[AgentStatus]) -> QWidget:
        """Agents that are held up in the same way share one entry, or five would not fit."""
        first, names = group[0], ", ".join(status.name for status in group)
        full = f"{names}: {say(first.label)}"
        entry = button(names if first.state == "connected" else full, self._open_agents, "status")
        entry.setAccessibleName(full)
        entry.setIcon(_dot(self._app.theme.colour(tone_of(first))))
        entry.setIconSize(QSize(DOT + 3, DOT))
        notes = [note for status in group for note in notes_on(self._app, status)]
        entry.setToolTip(as_tooltip("\n".join([full, *notes])))
        return entry

    def _show_scan(self) -> None:
        scan = self._monitor.scan
        self.progress.setVisible(isinstance(scan, ScanProgress))
        if isinstance(scan, ScanProgress):
            self.progress.setValue(100 * scan.done // max(scan.total, 1))
        if self._monitor.paused:
            self.watching.setText(tr("Watching is paused"))
        elif isinstance(scan, ScanFinished):
            watching = counted(
                "Watching {count} session", "Watching {count} sessions", scan.sessions
            )
            self.watching.setText(f"{watching} · {tr('drop a folder anywhere to add a project')}")
        else:
            self.watching.setText(tr("Reading logs…"))


def _dot(colour: QColor) -> QIcon:
    scale = 4  # drawn large, so that it is sharp on any screen
    pixmap = QPixmap((DOT + 3) * scale, DOT * scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(scale // 2, scale // 2, (DOT - 1) * scale, (DOT - 1) * scale)
    return QIcon(pixmap)
