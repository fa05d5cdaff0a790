"""An unexpected error costs no typing, and leaves a log."""

import time
import traceback
from types import TracebackType

from soul import __version__
from soul.gui.app import App
from soul.gui.kit.language import tr
from soul.model.base.messages import SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.storage.notices import ERROR_LOG

LARGEST_LOG = 1_000_000


def report_error(
    app: App, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """For `sys.excepthook`. Drafts are set aside, not saved: Soul may be in a bad state."""

    if isinstance(error, SoulError):
        app.report(error)
        return
    for document in app.documents:
        document.model.keep_draft()
    traceback.print_exception(error)
    log = app.soul.storage.locations.data / ERROR_LOG
    try:
        mode = "w" if log.exists() and log.stat().st_size > LARGEST_LOG else "a"
        with log.open(mode, encoding="utf-8", errors="replace") as file:
            print(f"\n{time.strftime('%Y-%m-%d %H:%M:%S')} Soul {__version__}", file=file)
            file.write(mask_secrets("".join(traceback.format_exception(error))))
    except OSError:
        text = tr("Something went wrong, and no log could be written: {error}", error=error)
    else:
        text = tr("Something went wrong. Your typing is kept. Details are in {path}.", path=log)
    app.toast(text, tone="warning")
