"""Finds and reads state files. The session hook needs no more than this."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import SoulError
from soul.model.base.paths import find_file, modified_at, real_path
from soul.model.base.secrets import mask_json, mask_secrets
from soul.model.base.text import shortened
from soul.model.projects.projects import Projects
from soul.model.projects.roots import STATE_FILE_NAME, checkout_of
from soul.model.state.fields import format_time
from soul.model.state.front_matter import Fault
from soul.model.state.reading import State, parse_state
from soul.model.storage.storage import Storage

PREFIX_CHARACTERS = 4_000
FIELD_CHARACTERS, MOST_STEPS = 1_000, 50


class StateReader:
    def __init__(self, storage: Storage, projects: Projects) -> None:
        self._storage = storage
        self._projects = projects

    def nearest(self, folder: Path, root: Path | None = None) -> Path:
        """The file that applies in `folder`; failing one, where a new one would go.

        A worktree with no state of its own shares the project's.
        """
        folder = real_path(folder)
        root = root or self._projects.around(folder).path
        upward = [folder, *folder.parents]
        top = checkout_of(folder, root)
        searched = upward[: upward.index(top) + 1] if top in upward else []
        found = (find_file(place, STATE_FILE_NAME) for place in dict.fromkeys([*searched, root]))
        return next(filter(None, found), top / STATE_FILE_NAME)

    def own_file(self, folder: Path) -> Path:
        """The file of exactly this folder, which may not exist yet."""
        return find_file(folder, STATE_FILE_NAME) or folder / STATE_FILE_NAME

    def around(self, folder: Path) -> State:
        return self.read(self.nearest(folder))

    def read(self, path: Path) -> State:
        """Read a state. A file that cannot be read comes back with an `error`."""
        try:
            file = self._storage.files.read(path)
        except SoulError as error:
            fault = Fault(1, error.message)
            return State(path, error=fault, problems=(fault,), changed_at=modified_at(path))
        return (
            parse_state(path, file.text, modified_at(path)) if file.exists else State(path, False)
        )

    def is_stale(self, state: State) -> bool:
        return state.is_stale(self._storage.clock())

    def describe(self, state: State) -> dict[str, Any]:
        """The JSON that the command line and the MCP tools give."""
        return {
            **asdict(state.fields),
            "next_steps": list(state.fields.next_steps),
            "body": state.body,
            "path": str(state.path),
            "exists": state.exists,
            "stale": self.is_stale(state),
            "freeForm": state.free_form,
            "problems": [{"line": line, "message": str(cause)} for line, cause in state.problems],
        }

    def for_tool(self, state: State, longest_body: int) -> dict[str, Any]:
        """As `describe`, but fit for a prompt: the file may be a stranger's."""
        whole: dict[str, Any] = mask_json(
            _with_texts(self.describe(state), remove_hidden), keeping={"path"}
        )
        lists = {key: whole[key][:MOST_STEPS] for key in ("next_steps", "problems")}
        given = _with_texts(whole | lists, partial(shortened, longest=FIELD_CHARACTERS))
        given["body"] = whole["body"][:longest_body]
        return whole if given == whole else {**given, "truncated": True}

    def for_prefix(self, state: State) -> str:
        """The state as a new session is told it; empty when there is nothing to tell."""
        told = mask_secrets(remove_hidden(self._told(state)))  # first, as a cut could hide a key
        if len(told) <= PREFIX_CHARACTERS:
            return told
        return f"{shortened(told, PREFIX_CHARACTERS)}\nCut short. session_state_read gives more."

    def _told(self, state: State) -> str:
        fields = state.fields
        if state.error:
            line, cause = state.error
            return f"{state.path} cannot be read. Line {line}: {cause}"
        if state.is_empty:
            return ""
        if self.is_stale(state):
            return (
                f"{state.path} is stale: it was last updated {format_time(state.changed_at)}. "
                + (f"The task then was: {fields.task}\n" if fields.task else "")
                + "Do not take it as current. Rebuild it with session_state_discover, or ask."
            )
        said = {key: getattr(fields, key) for key in ("task", "status", "last_action")}
        steps = [f"- {step}" for step in fields.next_steps]
        lines = [
            f"From {state.path}, updated {format_time(state.changed_at)}:",
            *(f"{key}: {value.strip()}" for key, value in said.items() if value),
            *(["next_steps:", *steps] if steps else []),
            state.notes,
        ]
        return "\n".join(lines).rstrip()


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_texts(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
