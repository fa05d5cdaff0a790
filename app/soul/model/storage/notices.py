"""Notes that one process leaves for the person, to be shown by the window."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from soul.model.base.messages import Message
from soul.model.base.paths import make_private_folder

ERROR_LOG = "errors.log"  # in the data folder


class Notice(Struct, frozen=True):
    topic: str
    message: Message
    posted_at: float


class Notices:
    """Notes for the window, kept as files since a broken database is one of their topics."""

    def __init__(self, folder: Path, clock: Callable[[], float]) -> None:
        self.folder = folder
        self.posted: dict[str, Message] = {}  # by this process
        self._clock = clock

    def post(self, topic: str, message: Message) -> None:
        """Replace the note on `topic`, a plain file name. Never fails: callers are in trouble."""
        from soul.model.base.secrets import mask_json  # noqa: PLC0415 - most runs post none

        self.posted[topic] = message
        with suppress(OSError):
            note = json.dumps({"message": mask_json(message.to_json()), "postedAt": self._clock()})
            (make_private_folder(self.folder) / f"{topic}.json").write_text(note, encoding="ascii")

    def clear(self, topic: str) -> None:
        self.posted.pop(topic, None)
        with suppress(OSError):
            (self.folder / f"{topic}.json").unlink()

    def all(self) -> list[Notice]:
        """List the notices, oldest first."""
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):  # still being written
                note = json.loads(path.read_bytes())
                found.append(
                    Notice(path.stem, Message.from_json(note["message"]), note["postedAt"])
                )
        return sorted(found, key=lambda notice: notice.posted_at)
