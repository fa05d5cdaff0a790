"""Says why a file does not reach an agent, and finds the change that would let it."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from soul.model.agents.formats import markdown
from soul.model.agents.instructions import Remedy, SeenFile
from soul.model.agents.registry import agent_name
from soul.model.agents.spec import SHARED_FILE
from soul.model.base.merge import unified_diff
from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import relative_name
from soul.model.briefing.connect.connection import naming
from soul.model.briefing.connect.connections import Connections, ConnectPlan
from soul.model.briefing.prefix.chunks import KnownText
from soul.model.briefing.prefix.composer import BRIEF_CHARACTERS, WantedFile
from soul.model.briefing.prefix.sections import PERSONAL
from soul.model.briefing.reports import Cause, FileChange, Fix
from soul.model.briefing.visibility.context import AgentContext
from soul.model.memory.memory import Memory
from soul.model.storage.files.files import TextEdit
from soul.model.storage.files.links import stand_in_problem
from soul.model.storage.storage import Storage


class Fixes:
    def __init__(self, storage: Storage, memory: Memory, connections: Connections) -> None:
        self._storage = storage
        self._memory = memory
        self._connections = connections

    def connect(self, context: AgentContext) -> Fix:
        agent, name = context.agent, agent_name(context.agent)
        title = Message("Connect {agent}", agent=name)
        if context.is_connected:
            title = Message("Repair the connection to {agent}", agent=name)
        return Fix(
            title,
            lambda: self._connections.plan_connect(agent).changes,
            partial(self._connections.apply, ConnectPlan(agent, "connect", ())),
        )

    def for_file(self, context: AgentContext, file: SeenFile) -> Fix | None:
        if needs_connection(context, file):
            return None if context.is_connected else self.connect(context)
        remedy = context.instructions.remedy(file, context.files)
        if file.status not in ("shadowed", "ignored") or file.imported_by or _is_private(file):
            return self.of(remedy)
        if file.status == "ignored" and file.reason != context.unread_message():
            return self.of(remedy)  # a setting stops it, and would stop its text elsewhere too
        if twin := _twin_of(file, context):  # loading both would repeat what they share
            return self.of(_shared(context, file) or _copied(file, twin))
        return self.of(remedy or _shared(context, file) or _copied(file, file.shadowed_by))

    def of(self, remedy: Remedy | None) -> Fix | None:
        if remedy is None or any(map(stand_in_problem, remedy.edits)):
            return None
        edits: dict[Path, TextEdit] = {
            path: partial(_edit, path, edit) for path, edit in remedy.edits.items()
        }
        apply = partial(self._memory.change, remedy.title, edits)
        return Fix(remedy.title, partial(self._preview, edits), apply)

    def _preview(self, edits: dict[Path, TextEdit]) -> tuple[FileChange, ...]:
        texts = {path: self._storage.files.read(path).text for path in edits}
        shorten = self._storage.locations.shorten
        return tuple(
            FileChange(path, unified_diff(text, edits[path](text), shorten(path)))
            for path, text in texts.items()
        )


def needs_connection(context: AgentContext, file: SeenFile) -> bool:
    """Whether `file` is passed over only because Soul's part of the agent is not at work."""
    if file.status != "ignored" or file.imported_by:
        return False
    if context.carries_project_memory:
        return not context.hooks_run and context.source(file.path) is not None
    is_unknown_to_it = SHARED_FILE not in context.instructions.spec.project_files
    return file.path.name == SHARED_FILE and is_unknown_to_it and not context.is_connected


def own_text(text: str) -> str:
    return re.sub(markdown.SHARED_IMPORT, "", markdown.strip_block(text))


def _is_private(file: SeenFile) -> bool:
    """Such as CLAUDE.local.md, whose text must not end up in a file that git shares."""
    return ".local" in file.path.suffixes


def _twin_of(file: SeenFile, context: AgentContext) -> Path | None:
    """A file beside it that the agent loads, and that says some of the same."""
    folders = (file.path.parent, file.path.parent / ".claude")
    beside = (other for other in context.own_files if other.path.parent in folders)
    return next((one.path for one in beside if KnownText([one.received]).overlaps(file.text)), None)


def _with_missing(text: str, other: str) -> str:
    missing = KnownText([text]).missing_part(own_text(other))
    return markdown.with_paragraph(text, missing) if missing else text


def _shared(context: AgentContext, file: SeenFile) -> Remedy | None:
    """Move a CLAUDE.md's text to AGENTS.md, and leave an import for Claude Code."""
    is_nested = file.path.parent.name == ".claude"
    folder = file.path.parents[1] if is_nested else file.path.parent
    shared = folder / SHARED_FILE
    if file.path == shared or not (context.folder and context.folder.is_relative_to(folder)):
        return None
    if file.path.suffix != ".md":  # it could not import
        return None
    if file.path.is_symlink():  # whatever else reads its target would lose the text
        return None
    # The home folder's are global files, and a nested file's imports would lose their way.
    if folder == context.instructions.locations.home or (
        is_nested and markdown.import_names(file.text)
    ):
        return None

    moved = ""

    def take_text(text: str) -> str:
        nonlocal moved
        moved = context.saved_text(file.path)
        return _with_missing(text, moved)

    def leave_import(text: str) -> str:
        if text != moved:
            raise SoulError("{path} changed meanwhile. Try again.", path=file.path)
        return f"@{relative_name(shared, file.path.parent)}\n"

    title = Message("Move the text of {file} to AGENTS.md, for all agents", file=file.path.name)
    return Remedy(title, {shared: take_text, file.path: leave_import})


def _copied(file: SeenFile, rival: Path | None) -> Remedy | None:
    if rival is None:
        return None
    title = Message("Copy what is missing into {file}", file=rival.name)
    return Remedy(title, {rival: partial(_with_missing, other=file.text)})


def _edit(path: Path, edit: TextEdit, text: str) -> str:
    with naming(path):
        return edit(text)


class Loss(NamedTuple):
    cause: Cause
    reason: Message
    fix: Fix | None = None


class Losses:
    def __init__(self, storage: Storage, fixes: Fixes) -> None:
        self._storage = storage
        self._fixes = fixes

    def explain(self, context: AgentContext, path: Path) -> Loss:
        """Say why part of a file is missing, and what would fix that."""
        source = context.source(path)
        if source and source.failure:
            return Loss("ignored", source.failure)
        if source and self.brief_end(source) is not None:
            return Loss("cut", brief_message())
        if source and context.hooks_run and source.section in context.prefix.cut:
            return Loss("cut", context.cap_message(), self.past_cap(context, source))
        file = context.file(path)
        if file is None or file.reason is None:
            return self.no_hook(context) if source else Loss("ignored", context.unread_message())
        if needs_connection(context, file):
            return self.no_hook(context)
        reason = file.reason
        if source and context.obstacle:  # or the hook would have made up for it
            reason = Message("{reason} {advice}", reason=reason, advice=context.obstacle.advice)
        cause: Cause = file.status if file.status in ("shadowed", "cut") else "ignored"
        return Loss(cause, reason, self._fixes.for_file(context, file))

    def no_hook(self, context: AgentContext) -> Loss:
        if context.obstacle:
            return Loss("not_connected", context.obstacle.advice)
        reason = Message("{agent} is not connected to Soul.", agent=context.name)
        return Loss("not_connected", reason, self._fixes.connect(context))

    def past_cap(self, context: AgentContext, source: WantedFile) -> Fix | None:
        if source.section in PERSONAL:
            return self._fixes.of(context.instructions.global_import(source.path))
        file = context.file(source.path)
        return self._fixes.for_file(context, file) if file else None

    def brief_end(self, source: WantedFile) -> int | None:
        """Find where brief mode cuts a file, if it does."""
        is_long = source.section == "system_memory" and len(source.text.strip()) > BRIEF_CHARACTERS
        if not (is_long and self._storage.settings.get().brief):
            return None
        return len(source.text) - len(source.text.lstrip()) + BRIEF_CHARACTERS


def brief_message() -> Message:
    return Message("Brief mode sends only the first {count} characters.", count=BRIEF_CHARACTERS)
