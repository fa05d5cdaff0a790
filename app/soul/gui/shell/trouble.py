"""The banner under the header: notices from other processes, and warnings about logs."""

from functools import partial
from hashlib import sha256

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.widgets import Handler
from soul.gui.monitor import ChangeMonitor
from soul.model.base.messages import Message
from soul.model.history.ingest.scanner import ScanFinished
from soul.model.projects.registrar import LOOKALIKE_TOPIC


class TroubleBanner(Banner):
    def __init__(self, app: App, monitor: ChangeMonitor) -> None:
        super().__init__()
        self._app = app
        self._monitor = monitor
        for signal in (app.notices_changed, app.agents_changed, monitor.scan_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        notices, scan = self._app.soul.storage.notices, self._monitor.scan
        troubles: list[tuple[Message, Handler]] = [
            (notice.message, partial(self._clear, notice.topic))
            for notice in notices.all()
            if not notice.topic.startswith(LOOKALIKE_TOPIC)  # asked in its project's pane
        ]
        for warning in scan.warnings if isinstance(scan, ScanFinished) else ():
            key = "warning-" + sha256(str(warning).encode(errors="replace")).hexdigest()[:12]
            if not self._is_dismissed(key):
                troubles.append((warning, partial(self._dismiss, key)))
        if not troubles:
            self.tell("")
            return

        def dismiss(count: int) -> None:
            for _, forget in troubles[:count]:
                forget()
            self.refresh()

        actions = [(tr("OK"), partial(dismiss, 1))]
        if len(troubles) > 1:
            rest = tr("Dismiss all {count}", count=len(troubles))
            actions = [(tr("Next"), partial(dismiss, 1)), (rest, partial(dismiss, len(troubles)))]
        self.tell(say(troubles[0][0]), actions, "warning")

    def _clear(self, topic: str) -> None:
        clear = partial(self._app.soul.storage.notices.clear, topic)
        self._app.writes.run(self, clear, lambda _: self.refresh())

    def _is_dismissed(self, key: str) -> bool:
        return self._app.window_state.contains(f"dismissed/{key}")

    def _dismiss(self, key: str) -> None:
        self._app.window_state.setValue(f"dismissed/{key}", True)
