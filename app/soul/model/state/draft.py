"""A session state being edited in a form while agents may write it too."""

import threading
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from soul.model.base.messages import Message, SoulError
from soul.model.memory.document import SharedText
from soul.model.state.fields import Fields, Value
from soul.model.state.session_states import SessionStates
from soul.model.storage.drafts import Draft
from soul.model.storage.storage import Storage


class StateDraft:
    """Unsaved edits of a state. `save` may run on another thread, but not during `refresh`.

    Fields are written one by one, since merging lines could leave a key in the YAML twice.
    """

    def __init__(self, storage: Storage, states: SessionStates, path: Path) -> None:
        self.path = path
        self.state = states.read(path)
        self.problem: Message | None = None  # why the last save failed
        self._states = states
        self._draft = Draft(storage, path, "state")
        kept = self._draft.read()
        self.body = SharedText(kept.get("base", ""), kept.get("body", ""))
        self.body.rebase(self.body.base, self.state.body)
        self._changes: dict[str, Any] = kept.get("changes", {})
        self._lock = threading.Lock()

    @property
    def fields(self) -> Fields:
        with self._lock:
            return replace(self.state.fields, **self._changes)

    @property
    def unsaved(self) -> bool:
        return bool(self._changes) or self.body.unsaved

    @property
    def typed_text(self) -> str:
        """The changed fields and the body, for keeping somewhere else."""
        changed = (f"{field}: {value}\n" for field, value in self._changes.items())
        return "".join([*changed, self.body.text])

    def edit(self, field: str, value: Value) -> None:
        with self._lock:
            self._changes = self._changes | {field: value}

    def refresh(self) -> bool:
        """Take in what others have written, and say whether there was anything."""
        before, self.state = self.state, self._states.read(self.path)
        self.body.rebase(self.body.base, self.state.body)
        return self.state != before

    def save(self) -> None:
        if not self.unsaved:
            return
        self.refresh()
        changes, (base, body) = self._changes, self.body.snapshot()
        try:
            state = self._states.write(self.path, changes, None if body == base else body, base)
        except SoulError as error:
            self.problem = error.message
            self._draft.keep(base=base, body=body, changes=changes)
            raise
        self.problem = None
        self._draft.discard()
        self.body.rebase(body, state.body)
        with self._lock:
            later = {
                key: value for key, value in self._changes.items() if value != changes.get(key)
            }
            self.state, self._changes = state, later
