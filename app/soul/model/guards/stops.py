"""What guards have stopped, and what the person has allowed once. It takes no lock."""

import os
from contextlib import suppress
from pathlib import Path

from soul.model.base.messages import Message
from soul.model.base.paths import make_private_folder, modified_at
from soul.model.base.text import one_line, shortened
from soul.model.guards.store import Guard
from soul.model.storage.notices import Notice
from soul.model.storage.storage import Storage

REFUSED_TOPIC = "refused-"  # and the guard's id
LASTING_SECONDS = 3600  # a yes, and the question that it answers
LONGEST_CALL = 120


class Stops:
    def __init__(self, storage: Storage) -> None:
        self._folder = storage.locations.data / "stops"
        self._notices = storage.notices
        self._clock = storage.clock

    def note(self, guard: Guard) -> None:
        """Count a call, as one more byte of a file."""
        with suppress(OSError), self._file(guard).open("ab") as tally:
            tally.write(b"|")

    def count(self, guard: Guard) -> int:
        try:
            return (self._folder / guard.target_id).stat().st_size
        except OSError:
            return 0

    def ask_later(self, guard: Guard, agent: str, call: str, project: str) -> None:
        """Leave the question that an agent cannot ask, for the tray and the window."""
        from soul.model.base.secrets import mask_secrets  # noqa: PLC0415 - costly

        question = Message(
            "{agent} was refused “{call}” in {project}, because of “{rule}”",
            agent=agent,
            call=shortened(one_line(mask_secrets(call)), LONGEST_CALL),
            project=project,
            rule=shortened(guard.rule, LONGEST_CALL),
        )
        self._notices.post(REFUSED_TOPIC + guard.id, question)

    def questions(self) -> dict[str, Notice]:
        """The refused calls that the person may still allow, by their guards' ids."""
        recent = (n for n in self._notices.all() if self._clock() - n.posted_at < LASTING_SECONDS)
        return {
            notice.topic.removeprefix(REFUSED_TOPIC): notice
            for notice in recent
            if notice.topic.startswith(REFUSED_TOPIC)
        }

    def allow(self, guard: Guard) -> None:
        """Let the guard's next call through."""
        self._file(guard, ".allowed").touch()
        os.utime(self._file(guard, ".allowed"), (self._clock(),) * 2)
        self._notices.clear(REFUSED_TOPIC + guard.id)

    def is_allowed(self, guard: Guard) -> bool:
        allowed_at = modified_at(self._folder / f"{guard.target_id}.allowed")
        return bool(allowed_at) and self._clock() - allowed_at < LASTING_SECONDS

    def use_up(self, guard: Guard) -> bool:
        """Take the person's yes. Of two calls at once, only one gets it."""
        with suppress(OSError):
            self._file(guard, ".allowed").unlink()
            return True
        return False

    def _file(self, guard: Guard, ending: str = "") -> Path:
        return make_private_folder(self._folder) / (guard.target_id + ending)
