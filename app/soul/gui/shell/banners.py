"""Banners under the header: trouble first, and on a first run what Soul reads and offers."""

from functools import partial
from hashlib import sha256

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.banner import Actions, Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.layouts import column
from soul.gui.kit.widgets import Handler
from soul.gui.shell.monitor import ChangeMonitor
from soul.model.base.messages import Message
from soul.model.history.ingest.scanner import ScanFinished


class Banners(QWidget):
    def __init__(self, app: App, monitor: ChangeMonitor, open_agents: Handler) -> None:
        super().__init__()
        self._app = app
        self._monitor = monitor
        self._open_agents = open_agents
        self.trouble, self.privacy, self.offer = self._banners = Banner(), Banner(), Banner()
        self.setLayout(column(*self._banners, spacing=6))
        self.hide()
        for signal in (app.notices_changed, app.agents_changed, monitor.scan_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        self._show_trouble()
        self._show_privacy()
        self._show_offer()
        self.setVisible(any(banner.text for banner in self._banners))

    def _show_trouble(self) -> None:
        notices, scan = self._app.soul.storage.notices, self._monitor.scan
        troubles: list[tuple[Message, Handler]] = [
            (notice.message, partial(self._clear, notice.topic)) for notice in notices.all()
        ]
        for warning in scan.warnings if isinstance(scan, ScanFinished) else ():
            key = "warning-" + sha256(str(warning).encode(errors="replace")).hexdigest()[:12]
            if not self._is_dismissed(key):
                troubles.append((warning, partial(self._dismiss, key)))
        if not troubles:
            self.trouble.tell("")
            return

        def dismiss(count: int) -> None:
            for _, forget in troubles[:count]:
                forget()
            self.refresh()

        actions = [(tr("OK"), partial(dismiss, 1))]
        if len(troubles) > 1:
            rest = tr("Dismiss all {count}", count=len(troubles))
            actions = [(tr("Next"), partial(dismiss, 1)), (rest, partial(dismiss, len(troubles)))]
        self.trouble.tell(say(troubles[0][0]), actions, "warning")

    def _show_privacy(self) -> None:
        if self._is_dismissed("privacy"):
            self.privacy.tell("")
            return
        folders = [folder.path for folder in self._app.soul.history.log_folders()]
        outermost = (f for f in folders if not any(parent in folders for parent in f.parents))
        named = ", ".join(dict.fromkeys(map(self._app.short_path, outermost)))
        reads = (
            tr("Soul reads {folders}.", folders=named)
            if folders
            else tr("Soul will read your agents' logs once there are some.")
        )
        keeps = tr("A copy, with secrets masked, stays on this machine.")
        self.privacy.tell(f"{reads} {keeps}", [(tr("OK"), partial(self._dismiss, "privacy"))])

    def _show_offer(self) -> None:
        waiting = [
            status
            for status in self._app.agents
            if status.state == "not_connected" and not self._is_dismissed(status.agent)
        ]
        names = ", ".join(status.name for status in waiting)
        text = tr("Found {agents}. Once connected, they start with your memory.", agents=names)
        not_now = partial(self._dismiss, *(status.agent for status in waiting))
        actions: Actions = [(tr("Connect…"), self._open_agents), (tr("Not now"), not_now)]
        self.offer.tell(text if waiting else "", actions)

    def _clear(self, topic: str) -> None:
        clear = partial(self._app.soul.storage.notices.clear, topic)
        self._app.writes.run(self, clear, lambda _: self.refresh())

    def _is_dismissed(self, key: str) -> bool:
        return self._app.window_state.contains(f"dismissed/{key}")

    def _dismiss(self, *keys: str) -> None:
        for key in keys:
            self._app.window_state.setValue(f"dismissed/{key}", True)
        self.refresh()
