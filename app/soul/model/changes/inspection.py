"""The close look at a place in which some file or folder has changed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from soul.model.agents.existing import block_lines_file
from soul.model.agents.instructions import Instructions, NoteStore
from soul.model.agents.registry import SPECS, agent_homes
from soul.model.base import paths
from soul.model.base.macos import cause_of
from soul.model.base.messages import Message, SoulError
from soul.model.base.mounts import answers
from soul.model.changes.git_moves import GitHistory
from soul.model.changes.recorder import Found, Recorder, Target
from soul.model.changes.watch import Watch, store_watch
from soul.model.history.records import TurnRecord
from soul.model.inbox.inbox import Inbox
from soul.model.memory.destinations import destinations_for
from soul.model.memory.instruction_files import NAMES
from soul.model.memory.memory import Memory
from soul.model.memory.notes.stores import files_in, holds, topics_folder
from soul.model.projects.checkout import is_empty
from soul.model.projects.exclusion import Exclusion
from soul.model.storage.files.text_file import TextFile
from soul.model.storage.last_good import has_merge_markers
from soul.model.storage.storage import Storage


class Inspection:
    """Serves one look."""

    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        inbox: Inbox,
        new_turns: Callable[[], list[TurnRecord]],
    ) -> None:
        self.is_put_off = False  # for some place, until git has finished there
        self._storage = storage
        self._memory = memory
        self._inbox = inbox
        self.recorder = Recorder(storage, new_turns)

    def inspect(self, root: Path | None, occasion: str, earlier: Watch | None) -> Watch | None:
        """Record the edits in a project or, with None, in all that holds everywhere."""
        if root and not (paths.is_folder(root) and not is_empty(root)):  # its drive may be away
            return None if earlier else self._wait_for(root, occasion)
        clone = self._memory.projects.clone_at(root).id if root else ""
        earlier = earlier if earlier and earlier.clone == clone else None
        git = GitHistory(root, earlier.git if earlier else None) if root else None
        # Stamps are taken first, so that what changes meanwhile is looked at again.
        git_stamps = _stamps([git.folder] if git and git.folder else [])
        looked_at, stores = self._storage.clock(), self._memory.note_stores.of(root, self._agents)
        stamps = git_stamps | _stamps(self._folders(root, stores))
        targets, troubles = self._targets(root, stores, earlier)
        # A file may gain neighbours, but in the memory folder those are other projects'.
        folders = {t.file.parent for t in targets if not self._memory.places.holds(t.file)}
        stamps = _stamps([*(target.file for target in targets), *folders]) | stamps
        files, found = dict(earlier.files if earlier else {}), list[Found]()
        for target in targets:
            name = str(target.file)
            if not (earlier and name in files and earlier.stamps.get(name) == stamps[name]):
                try:
                    files[name] = self._go_over(target, earlier, git, found)
                except SoulError as error:
                    troubles += [error.message] if target.store else []
                    stamps[name] = ""  # so that it is tried again
        mark = git.mark if git else None
        if git and earlier and _is_at_work(git, git_stamps, found):
            self.is_put_off = True
            return None
        watch = Watch(
            occasion,
            stamps,
            files={name: files[name] for name in files.keys() & stamps},
            links=_links([*(t.file for t in targets), *(root / name for name in NAMES if root)]),
            looked_at=looked_at,
            clone=clone,
            is_excluded=bool(root and self._exclusion.covers(root)),
            git=mark,
            troubles=tuple(trouble.to_json() for trouble in troubles),
        )
        if not found and replace(watch, looked_at=earlier.looked_at if earlier else 0) == earlier:
            return None  # a file is still unreadable, and a write would call for another look
        for store in (store for store in stores if _has_news(store, watch, earlier)):
            self._inbox.offer_notes(store)
        self._store(root, watch, found)
        return watch

    def _go_over(
        self, target: Target, earlier: Watch | None, git: GitHistory | None, found: list[Found]
    ) -> float:
        """Keep what a file holds now, and add its edits to `found`. Gives that version's time."""
        storage, file = self._storage, target.file
        try:
            since = earlier.files.get(str(file), earlier.looked_at) if earlier else 0.0
            if earlier and (target_file := earlier.links.get(str(file))) and not _is_link(file):
                since = self._inherit(file, Path(target_file)) or since
            if storage.read_on_disk(file).exists or storage.versions.of(file):
                storage.files.keep_version(file)
            versions = storage.versions.of(file)
            if earlier and versions:
                found += [*self.recorder.find(target, versions, since, git)]
        except OSError as error:  # such as a version that typing has just replaced
            raise SoulError(
                "Cannot read {path}: {cause}.", path=file, cause=cause_of(error)
            ) from error
        return versions[0].saved_at if versions else 0.0

    def _inherit(self, file: Path, target: Path) -> float | None:
        """Give a file that has replaced a link the text that the link led to, as a version."""
        versions = self._storage.versions
        for known in versions.of(target)[:1]:
            self._storage.files.note_version(TextFile.decode(file, known.read().raw))
        return next((version.saved_at for version in versions.of(file)), None)

    def _store(self, root: Path | None, watch: Watch, found: list[Found]) -> None:
        with self._storage.database.transaction():
            news = [one for one in found if self.recorder.record(one)]
            store_watch(self._storage.database, str(root or ""), watch)
        if root is None:
            self._follow_personal(news)

    def _wait_for(self, root: Path, occasion: str) -> Watch:
        watch = Watch(occasion, _stamps([root]), {}, {}, self._storage.clock())
        store_watch(self._storage.database, str(root), watch)
        return watch

    def _follow_personal(self, news: Iterable[Found]) -> None:
        """Offer each change to a rule in the other files that have it too, and any new rule."""
        for place in destinations_for():
            with suppress(SoulError):
                self._memory.stories.lines_in(place)  # so that its wordings are known once they go
        for file, edit, step, origin in news:
            if not edit.notes_of and step.after.strip():
                # Soul itself removes a line when it moves it, or undoes its coming.
                gone = () if origin == "soul" else edit.delta.removed
                self._inbox.ties.offer(file, dict.fromkeys(gone, "") | edit.delta.rewordings())
        self._inbox.offer_existing()

    def _folders(self, root: Path | None, stores: list[NoteStore]) -> list[Path]:
        """List where files may come: the folders of notes, rules and agents, and their settings."""
        notes = [at for s in stores for at in (s.folder, topics_folder(s)) if at]
        if root:
            rules = (root / folder for spec in SPECS.values() for folder in spec.rule_folders)
            return [root, *notes, *filter(paths.is_folder, rules)]
        settings = [path for agent in self._agents for path in agent.settings_read]
        kept = [block_lines_file(self._storage, agent) for agent in SPECS]
        return [*agent_homes(self._storage.locations), *notes, *settings, *kept]

    def _targets(
        self,
        root: Path | None,
        stores: list[NoteStore],
        earlier: Watch | None,
    ) -> tuple[list[Target], list[Message]]:
        """List a place's files, each once and the lost ones too, and what could not be listed."""
        files, troubles = self._instruction_files(root), []
        for notes in stores:
            try:
                files += files_in(notes)
            except SoulError as error:
                troubles.append(error.message)
        versions = earlier.files if earlier else {}
        known = [*map(Path, versions)]
        targets: dict[Path, Target] = {}
        for file in (*(f for f in known if f in files or not paths.exists(f)), *files):
            store = next((store for store in stores if holds(store, file)), None)
            is_foreseen = store and earlier and str(store.folder) in earlier.stamps
            target = Target(file, root, store, not (is_foreseen or versions.get(str(file))))
            if paths.is_storable(str(file)):
                targets.setdefault(paths.real_path(file), target)
        return list(targets.values()), troubles

    def _instruction_files(self, root: Path | None) -> list[Path]:
        memory = self._memory
        if root is None:
            own = (file.path for agent in self._agents for file in agent.memory_files())
            return [*memory.places.personal_files(), *own]
        with suppress(SoulError):
            return list(map(memory.file_of, memory.destinations_in(root)))
        return []

    @cached_property
    def _agents(self) -> list[Instructions]:
        return self._memory.note_stores.agents()

    @cached_property
    def _exclusion(self) -> Exclusion:
        return self._memory.projects.exclusion()


def _stamps(watched: Iterable[Path]) -> dict[str, str]:
    return {str(p): paths.file_signature(p) for p in watched if paths.is_storable(str(p))}


def _is_at_work(git: GitHistory, stamps: dict[str, str], found: list[Found]) -> bool:
    """Whether git is changing the checkout, or has left conflicts in the edited files."""
    is_torn = any(has_merge_markers(one.step.after) for one in found) and git.has_conflicts
    return git.is_busy or is_torn or _stamps(map(Path, stamps)) != stamps


def _links(files: Iterable[Path]) -> dict[str, str]:
    found = {str(file): str(paths.real_path(file)) for file in files if _is_link(file)}
    return {name: target for name, target in found.items() if paths.is_storable(name + target)}


def _is_link(file: Path) -> bool:
    return answers(file) and file.is_symlink()


def _has_news(store: NoteStore, now: Watch, earlier: Watch | None) -> bool:
    def versions(watch: Watch | None) -> dict[str, float]:
        files = watch.files if watch and not watch.is_excluded else {}
        return {name: time for name, time in files.items() if holds(store, Path(name))}

    return versions(now) != versions(earlier)
