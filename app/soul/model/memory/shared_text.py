"""A text that one thread types into while another saves it."""

import threading

from soul.model.base.merge import Merged, merge


class SharedText:
    """Saving may bring in others' lines before the editor can show them. No key undoes that."""

    def __init__(self, base: str, text: str) -> None:
        self.base = base  # what `text` is an edit of
        self.text = text
        self.shown = text  # what the editor has
        self._lock = threading.Lock()

    @property
    def unsaved(self) -> bool:
        base, text = self.snapshot()
        return text != base

    def snapshot(self) -> tuple[str, str]:
        """The base and the text."""
        with self._lock:
            return self.base, self.text

    def show(self) -> str:
        """The editor takes the text as it is now."""
        self.shown = self.text
        return self.shown

    def edit(self, typed: str) -> None:
        """The editor's text has become `typed`."""
        with self._lock:
            self.text, self.shown = merge(self.shown, typed, self.text).text, typed

    def rebase(self, earlier: str, stored: str) -> Merged:
        """The file held or was given `earlier`, and now holds `stored`. Typing since then stays."""
        with self._lock:
            merged = merge(earlier, self.text, stored)
            self.base, self.text = stored, merged.text
        return merged
