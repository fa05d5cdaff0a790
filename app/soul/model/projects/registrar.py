"""Keeps the lists of projects in step with each other and with the disk.

projects.json has this machine's paths and a copy of the settings, which may be changed there too.
clones.json says which repository each path holds, and joins.json which ones the person has joined.
repositories.json travels in the memory folder.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from operator import is_
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from soul.model.base.merge import union
from soul.model.base.messages import Message, SoulError
from soul.model.projects import repositories
from soul.model.projects.clones import CloneList, Clones
from soul.model.projects.project import Project, ProjectList
from soul.model.projects.questions import question_about
from soul.model.projects.repositories import Joins, Repository, RepositoryList
from soul.model.storage.json_store import JsonStore
from soul.model.storage.last_good import PRIVATE_FOLDER
from soul.model.storage.storage import Storage

if TYPE_CHECKING:
    from soul.model.projects.survey import Survey

NOTICE_TOPIC = "repositories"
# Each is followed by a clone's id.
LOOKALIKE_TOPIC, EXCLUDED_LOOKALIKE_TOPIC = LOOKALIKE_TOPICS = ("lookalike-", "excluded-lookalike-")


class Registrar:
    LOCK = "projects"

    def __init__(self, storage: Storage, home: Path) -> None:
        self._storage = storage
        self._home = home
        self._new_store = partial(JsonStore, files=storage.config_files, notices=storage.notices)
        locations = storage.locations
        self.projects = self._new_store(locations.config / "projects.json", ProjectList)
        self._clones = self._new_store(locations.config / "clones.json", CloneList)
        self.joins = JsonStore(
            locations.config / repositories.JOINS_FILE, Joins, storage.files, storage.notices
        )
        self._synced_in = lru_cache(maxsize=1)(self._new_synced)
        self._view: tuple[tuple[CloneList, RepositoryList, Joins], Clones] | None = None

    @property
    def folder(self) -> Path:
        return self._storage.memory_folder / PRIVATE_FOLDER

    @property
    def synced(self) -> JsonStore[RepositoryList]:
        return self._synced_in(self._storage.settings.get().memory_folder)

    def _new_synced(self, setting: str) -> JsonStore[RepositoryList]:
        folder = self._storage.folder_named(setting) / PRIVATE_FOLDER
        return self._new_store(folder / repositories.REPOSITORIES_FILE, RepositoryList)

    @property
    def clones(self) -> Clones:
        view, lists = self._view, (self._clones.get(), self.synced.get(), self.joins.get())
        if view is None or not all(map(is_, view[0], lists)):
            view = self._view = (lists, Clones(*lists, self._home))
        return view[1]

    @property
    def exported(self) -> CloneList:
        return self._clones.get()

    @property
    def list_files(self) -> list[Path]:
        return [store.path for store in (self.projects, self._clones, self.joins, self.synced)]

    @property
    def broken_files(self) -> list[Path]:
        stores = (self.projects, self._clones, self.joins, self.synced)
        return [store.path for store in stores if store.is_broken]

    def edits_in(self, stored: Project) -> dict[str, Any]:
        """The settings that have been changed in projects.json since the lists last agreed."""
        clones = self.clones
        clone = clones.by_path.get(stored.path)
        key = clones.key_of(clone) if clone and clone.is_main else "default"
        agreed = (known for known in self._clones.get().repositories if known.key == key)
        return next(agreed, Repository(key)).differences(stored)

    def name_in_memory_folder(self, key: str) -> None:
        """Sync a repository's name, so that other machines know what its key stands for."""
        with self._storage.files.lock(self.LOCK):
            self.synced.update(RepositoryList((self.clones.repository(key),)).merged)

    def private_file(self, key: str) -> Path:
        return self.folder / f"{key}.md"

    def add_to_private_file(self, key: str, text: str) -> None:
        files, path = self._storage.files, self.private_file(key)
        if text.strip():
            self._storage.require_memory_folder()
            files.make_folder_for(path)
            files.update(path, lambda ours: union(ours, text))

    def survey(self) -> "Survey":
        """A survey of the lists as they are. Nothing that is done to it is stored."""
        from soul.model.projects.survey import Survey  # noqa: PLC0415 - hooks only read

        lists = (self._clones.get(), self.synced.get(), self.joins.get())
        return Survey(*lists, self._home, self._storage.clock())

    @contextmanager
    def surveying(self) -> Iterator["Survey"]:
        """Open a survey, and store what is done to it along with the lists' changes."""
        with self._storage.files.lock(self.LOCK):
            listed, *_ = self.projects.require(), self._clones.require(), self.joins.require()
            survey = self.survey()
            self._take_edits(survey, listed)
            yield survey
            if self._storage.has_memory_folder:
                survey.unite_doubles({known.key for known in self.synced.get().repositories})
            survey.spread_exclusions()
            self._store(survey, listed)

    def settle(self, roots: Iterable[Path] = (), stored: Mapping[str, Path] | None = None) -> None:
        """Take note of what has changed in these folders. A broken list has its own notice.

        `stored` has the clones that the database names, by id.
        """
        if not any(store.is_broken for store in (self.projects, self._clones, self.joins)):
            # Looked for before the lock is taken, since a network drive may never answer.
            news = list(filter(self.survey().has_news, dict.fromkeys(roots)))
            with self.surveying() as survey:
                for root in news:
                    survey.see(root)
                for clone_id, path in (stored or {}).items():
                    if clone_id not in survey.by_id:
                        survey.restore(clone_id, path)

    def _take_edits(self, survey: "Survey", listed: ProjectList) -> None:
        for project in listed.projects:
            clone = survey.by_path.get(project.path) or survey.see(project.path)
            if edits := self.edits_in(project):
                survey.change(survey.key_of(clone), edits)

    def _store(self, survey: "Survey", listed: ProjectList) -> None:
        # In an order that a crash at any point leaves to be done again.
        for given_up, kept in survey.unions:
            files, path = self._storage.files, self.private_file(given_up)
            self.add_to_private_file(kept, files.read(path).text)
            files.update_bytes(path, lambda _: None)
        if _in_step(listed, survey) != listed:
            self.projects.update(partial(_in_step, survey=survey))
        if survey.listed != self._clones.get():
            self._clones.update(lambda _: survey.listed)
        if self._storage.has_memory_folder and not self.synced.is_broken:
            self._publish(survey)
        for clone in survey.doubtful:
            if question := question_about(survey.by_id[clone.id], survey):
                topic = EXCLUDED_LOOKALIKE_TOPIC if question.is_excluded else LOOKALIKE_TOPIC
                self._storage.notices.post(topic + clone.id, question.text(self._storage.locations))

    def _publish(self, survey: "Survey") -> None:
        # A project that was merely opened is not named in a folder that others may see.
        notes = {path.stem for path in self.folder.glob("*.md")}
        notes.update(repository.key for repository in self.synced.get().repositories)
        ours = [r for r in survey.repositories.values() if r.has_settings or r.key in notes]
        given_up = dict(survey.unions)

        def publish(theirs: RepositoryList) -> RepositoryList:
            kept = tuple(r for r in theirs.repositories if r.key not in given_up)
            return RepositoryList(tuple(ours)).merged(RepositoryList(kept))

        try:
            if publish(self.synced.get()) != self.synced.get():
                self.synced.update(publish)
            self._storage.notices.clear(NOTICE_TOPIC)
        except (SoulError, OSError) as error:
            cause = error.message if isinstance(error, SoulError) else error
            note = Message("Projects' settings hold on this machine only. {cause}", cause=cause)
            self._storage.notices.post(NOTICE_TOPIC, note)


def _in_step(listed: ProjectList, survey: "Survey") -> ProjectList:
    """List each repository under its main clone's path, with its settings."""
    for path, spare in survey.ousted:
        listed = listed.moving(path, spare)
    for path in (*listed.by_path, *listed.removed):
        clone = survey.by_path.get(path)
        if clone and (main := survey.mains[survey.key_of(clone)]) != path:
            listed = listed.moving(path, main)
    for change in survey.list_changes:
        listed = change(listed)
    projects = {project.path: project for project in listed.projects}
    for key, root in survey.mains.items():
        repository = survey.repository(key)
        if root in projects or (repository.has_settings and root not in listed.removed):
            projects[root] = replace(projects.get(root) or Project(root), **repository.settings)
    return replace(listed, projects=tuple(projects.values()))
