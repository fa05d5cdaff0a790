"""The prefix: its sections, their format, and how it is fitted into an agent's cap."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.spec import Cap
from soul.model.base.messages import Message
from soul.model.base.text import estimate_tokens
from soul.model.briefing.prefix.chunks import chunks

# In the order they are sent, each named by its tag. A cap takes from the end.
TITLES = {
    "system_memory": Message("About You"),
    "rules": Message("Rules"),
    "project_prompt": Message("Only me"),
    "reference_directories": Message("Reference directories"),
    "session_state": Message("State"),
    "project_memory": Message("Team"),
    "recent_turns": Message("Recent turns"),
    "scoped_rules": Message("Scoped rules"),  # beside a call's result, and not at the start
}
PERSONAL = ("system_memory", "rules")
# Half of these would be the oldest turns without the newest.
ALL_OR_NOTHING = ("recent_turns",)
ANY_TAG = rf"(?i)<(?=\s*/?\s*(?:{'|'.join(TITLES)}|soul_note)(?![\w-])|!-- soul:)"


class PrefixSection(NamedTuple):
    name: str
    body: str
    source: Path | None = None

    @property
    def title(self) -> Message:
        return TITLES[self.name]

    @property
    def text(self) -> str:
        return f"<{self.name}>\n{escaped(self.body)}\n</{self.name}>\n\n" if self.body else ""

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


class Prefix(NamedTuple):
    sections: tuple[PrefixSection, ...] = ()
    cut: tuple[str, ...] = ()  # the sections that a cap shortened or left out
    failure: Message | None = None  # why a section could not be read

    @classmethod
    def of(cls, sections: Iterable[PrefixSection]) -> "Prefix":
        order = list(TITLES)
        filled = (section for section in sections if section.body)
        return cls(tuple(sorted(filled, key=lambda section: order.index(section.name))))

    @property
    def text(self) -> str:
        return "".join(section.text for section in self.sections) + self._note

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    def to_json(self) -> dict[str, object]:
        sections = [{"name": section.name, "tokens": section.tokens} for section in self.sections]
        return {"text": self.text, "tokens": self.tokens, "sections": sections, "cut": self.cut}

    def without(self, names: Collection[str]) -> "Prefix":
        kept = tuple(section for section in self.sections if section.name not in names)
        return Prefix(kept, tuple(name for name in self.cut if name not in names))

    def within(self, cap: Cap | None) -> "Prefix":
        """Give up text from the end, so recent turns go first and About You last."""
        fitted = self
        while cap and fitted.sections and cap.measure(fitted.text) > cap.limit:
            *kept, last = fitted.sections
            fitted = Prefix(tuple(kept), tuple(dict.fromkeys((last.name, *fitted.cut))))
            room = cap.limit - cap.measure(fitted.text)
            if last.name not in ALL_OR_NOTHING and (start := _start_of(last, room, cap)).body:
                return Prefix((*kept, start), fitted.cut)
        return fitted

    @property
    def _note(self) -> str:
        if not self.cut:
            return ""
        where = "The files named have" if "scoped_rules" in self.cut else "Soul's tools give"
        return (
            f"<soul_note>\nCut short or left out to fit your limit: {', '.join(self.cut)}. "
            f"{where} the whole text.\n</soul_note>\n\n"
        )


def escaped(text: str) -> str:
    """Keep a text from closing a section or opening another."""
    return re.sub(ANY_TAG, "&lt;", text) if "<" in text else text


def _start_of(section: PrefixSection, room: int, cap: Cap) -> PrefixSection:
    """Cut a section to fit, at a whole line or fence unless that wastes half the room."""

    def size(length: int) -> int:
        return cap.measure(section._replace(body=section.body[:length]).text)

    length = max(0, bisect_right(range(min(len(section.body), cap.limit)), room, key=size) - 1)
    line_end = max(part.start for part in chunks(section.body[: length + 1])) - 1
    end = line_end if line_end > length // 2 else length
    return section._replace(body=section.body[:end].rstrip())
