"""What a logged tool call did, in the few words that agents have for it."""

import json
from collections.abc import Iterable
from typing import Any

import msgspec

from soul.model.base.tool_requests import FileUse, tool_write

OPEN_STATUSES = ("pending", "in_progress")
NOTHING = msgspec.Raw()


class Todo(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    text: str
    status: str  # pending, in_progress, completed or cancelled
    id: str = ""

    @property
    def open(self) -> bool:
        return self.status in OPEN_STATUSES


class Option(msgspec.Struct, gc=False):
    label: str = ""


class Question(msgspec.Struct, gc=False):
    options: list[Option] = []


class Arguments(msgspec.Struct, gc=False):
    """A logged call's arguments. Any tool may use these names, so types are checked on use."""

    file_path: Any = None
    filePath: Any = None
    notebook_path: Any = None
    path: Any = None
    command: Any = None
    cmd: Any = None
    input: Any = None
    patch: Any = None
    patchText: Any = None
    todos: Any = None
    plan: Any = None
    subject: Any = None
    status: Any = None
    taskId: Any = None
    # What a call writes or replaces. It stays undecoded, since it is large and seldom wanted.
    content: msgspec.Raw = NOTHING
    file_text: msgspec.Raw = NOTHING
    edits: msgspec.Raw = NOTHING
    old_string: msgspec.Raw = NOTHING
    new_string: msgspec.Raw = NOTHING
    oldString: msgspec.Raw = NOTHING
    newString: msgspec.Raw = NOTHING
    old_str: msgspec.Raw = NOTHING
    new_str: msgspec.Raw = NOTHING
    oldText: msgspec.Raw = NOTHING
    newText: msgspec.Raw = NOTHING

    def file(self) -> str:
        path = self.file_path or self.filePath or self.notebook_path or self.path
        return path if isinstance(path, str) else ""

    def command_line(self) -> str:
        """The command as a person would type it, without the shell that wraps it."""
        command = self.command or self.cmd
        if not isinstance(command, list):
            return command if isinstance(command, str) else ""
        wrapped = len(command) == 3 and command[1] in ("-c", "-lc", "-Command")
        return " ".join(map(str, command[2:] if wrapped else command))

    def patch_text(self) -> str:
        patch = self.input or self.patch or self.patchText
        return patch if isinstance(patch, str) else ""

    def write(self) -> FileUse:
        """The text that a file tool puts into its file, and the text that it takes out."""
        fields = msgspec.structs.asdict(self).items()
        raws = {name: bytes(raw) for name, raw in fields if isinstance(raw, msgspec.Raw) and raw}
        texts = {name: json.loads(raw.decode(errors="replace")) for name, raw in raws.items()}
        return tool_write(self.file(), texts)

    def todo_list(self) -> list[Todo] | None:
        items = self.plan if self.todos is None else self.todos
        if not isinstance(items, list):
            return None
        return [
            Todo(str(text), str(item.get("status", "pending")))
            for item in items
            if isinstance(item, dict)
            and (text := item.get("content") or item.get("description") or item.get("step"))
        ]


def as_arguments(logged: Arguments | str | None) -> Arguments:
    # A patch is logged as plain text.
    return Arguments(patch=logged) if isinstance(logged, str) else logged or Arguments()


class QuestionArguments(Arguments, gc=False):
    questions: tuple[Question, ...] = ()


def without_options(answer: str, questions: Iterable[Question]) -> str:
    """An answer less the options that the model wrote and the person only picked."""
    labels = [option.label for question in questions for option in question.options]
    rest = f", {answer}, "
    for label in sorted(labels, key=len, reverse=True):
        rest = rest.replace(f", {label}, ", ", ")
    return rest.strip(", ")
