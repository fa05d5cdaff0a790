"""A session state being edited in a form while agents may write it too."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from soul.model.base.merge import merge
from soul.model.base.messages import SoulError
from soul.model.state.fields import Fields
from soul.model.state.service import SessionStates
from soul.model.storage.drafts import Draft
from soul.model.storage.service import Storage


class StateDraft:
    """Fields are written one by one, since merging lines could leave a key in the YAML twice."""

    def __init__(self, storage: Storage, states: SessionStates, path: Path) -> None:
        self.path = path
        self.state = states.read(path)
        self._states = states
        self._draft = Draft(storage, path, "state")
        kept = self._draft.read()
        self.body = merge(kept.get("base", ""), kept.get("body", ""), self.state.body).text
        self._changes: dict[str, Any] = kept.get("changes", {})

    @property
    def fields(self) -> Fields:
        return replace(self.state.fields, **self._changes)

    @property
    def unsaved(self) -> bool:
        return bool(self._changes) or self.body != self.state.body

    def edit(self, key: str, value: str | tuple[str, ...]) -> None:
        """`key` is a field's name, or `body`."""
        if key == "body":
            self.body = str(value)
        else:
            self._changes[key] = value

    def refresh(self) -> bool:
        """Take in what others have written, and say whether there was anything."""
        before, self.state = self.state, self._states.read(self.path)
        self.body = merge(before.body, self.body, self.state.body).text
        return self.state != before

    def save(self) -> None:
        self.refresh()
        body = None if self.body == self.state.body else self.body
        try:
            self.state = self._states.write(self.path, self._changes, body)
        except SoulError:
            self._draft.keep(base=self.state.body, body=self.body, changes=self._changes)
            raise
        self._draft.discard()
        self.body, self._changes = self.state.body, {}
