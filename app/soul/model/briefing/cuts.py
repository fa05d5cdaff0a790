"""Where a text stops arriving."""

import os
from collections.abc import Iterator
from pathlib import Path

from soul.model.agents.wiring.hooks import Hooks
from soul.model.briefing.composer import BRIEF_CHARACTERS, Composer
from soul.model.briefing.values import Cut
from soul.model.storage.messages import Message


def brief_cut(text: str) -> Cut | None:
    if len(text.strip()) <= BRIEF_CHARACTERS:
        return None
    message = Message("Brief mode sends only the first {count} characters.", count=BRIEF_CHARACTERS)
    return Cut(_indent(text) + BRIEF_CHARACTERS, message)


def cap_cuts(hooks: Hooks, composer: Composer, file: Path, text: str) -> Iterator[Cut]:
    """Of About You or the rules. Nothing else competes with them, so no project is needed."""
    whole = composer.for_hook(hooks, None)
    fitted = whole.within(hooks.CAP)
    for section in whole.sections:
        kept = fitted.body_of(section.name)
        if section.source and is_same_file(section.source, file) and kept != section.body:
            yield Cut(_indent(text) + len(kept), cap_message(hooks))


def file_cuts(hooks: Hooks, file: Path, folder: Path) -> Iterator[Cut]:
    for seen in [*hooks.instructions.global_files(), *hooks.instructions.project_files(folder)]:
        if seen.cut_at is not None and seen.reason and is_same_file(seen.path, file):
            yield Cut(seen.cut_at, seen.reason)


def cap_message(hooks: Hooks) -> Message:
    assert hooks.CAP is not None
    values = {"agent": hooks.instructions.name, "limit": f"{hooks.CAP.limit:,}"}
    if hooks.CAP.unit == "bytes":
        return Message("{agent} takes only {limit} bytes from Soul.", **values)
    return Message("{agent} takes only {limit} characters from Soul.", **values)


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
