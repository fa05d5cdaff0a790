"""The banner for notices from other processes, and for warnings about logs."""

from functools import partial
from hashlib import sha256

from soul.gui.app import App
from soul.gui.kit.banner import Banner
from soul.gui.kit.language import say, tr
from soul.gui.kit.widgets import Handler
from soul.gui.monitor import ChangeMonitor
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.messages import Message
from soul.model.guards.stops import REFUSED_TOPIC
from soul.model.history.ingest.scanner import ScanFinished
from soul.model.projects.registrar import LOOKALIKE_TOPIC


class TroubleBanner(Banner):
    def __init__(self, app: App, monitor: ChangeMonitor) -> None:
        super().__init__()
        self._app = app
        self._monitor = monitor
        for signal in (
            app.notices_changed,
            app.agents_changed,
            app.time_passed,
            monitor.scan_changed,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        notices, scan = self._app.soul.storage.notices, self._monitor.scan
        for guard, question in reversed(self._app.stops.questions().items()):
            answers = [
                (tr("Allow once"), partial(self._app.allow_once, guard)),
                (tr("No"), partial(self._clear, question.topic)),
            ]
            self.tell(reveal_hidden(say(question.message)), answers, "warning")
            return
        troubles: list[tuple[Message, Handler]] = [
            (notice.message, partial(self._clear, notice.topic))
            for notice in notices.all()
            if not notice.topic.startswith((LOOKALIKE_TOPIC, REFUSED_TOPIC))  # asked elsewhere
        ]
        state = self._app.window_state
        for warning in scan.warnings if isinstance(scan, ScanFinished) else ():
            digest = sha256(str(warning).encode(errors="replace")).hexdigest()[:12]
            if not state.contains(key := f"dismissed/warning-{digest}"):
                troubles.append((warning, partial(state.setValue, key, True)))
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
