"""The projects that Soul knows."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from soul.model.base import paths
from soul.model.base.git_files import git_folder, main_checkout
from soul.model.base.messages import SoulError
from soul.model.projects.activity import CloneUse
from soul.model.projects.checkout import is_empty
from soul.model.projects.clones import Clone
from soul.model.projects.exclusion import Exclusion, Visits
from soul.model.projects.project import Project, ProjectChange, ProjectList
from soul.model.projects.questions import Folder, JoinQuestion, folders_of, question_about
from soul.model.projects.references import add_reference
from soul.model.projects.registrar import Registrar
from soul.model.projects.repositories import RESTRICTIONS
from soul.model.projects.roots import (
    MEMORY_FILES,
    checkout_around,
    existing_memory_file,
    find_root,
    native,
)
from soul.model.storage.storage import Storage


class Projects:
    """Finds and changes projects. A root is a clone's folder, and has its own Team files.

    Looking a project up reads a few small files, and needs no database, lock or process.
    """

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._home = paths.real_path(storage.locations.home)
        self.registrar = Registrar(storage, self._home)
        self.store = self.registrar.projects
        self.activity = CloneUse(storage.database)
        self._visits = Visits(storage.locations.data / "excluded-folders")

    def all(self) -> list[Project]:
        """Each project once, at its main clone. Most recently used first."""
        return [self._project(self._last_seen(root)) for root in self.roots()]

    def roots(self) -> dict[Path, float | None]:
        """The folders of `all`, each with when it was last used."""
        listed, clones, used = self.store.get(), self.registrar.clones, self.last_used()
        known = (clones.by_path.get(path) or Clone(path, "") for path in (*used, *listed.by_path))
        removed, mains = set(listed.removed), map(clones.main_of, known)
        return {root: used.get(root) for root in mains if root not in removed}

    def get(self, root: Path) -> Project:
        """The project at exactly `root`, with default settings if it has none."""
        return self._project(self.clone_at(root)).at(root)

    def around(self, folder: Path) -> Project:
        """The project that `folder` belongs to; at worst the folder itself."""
        return self.get(self._root_around(folder))

    def root_of(self, working_folder: str) -> Path | None:
        """The project for a log's working directory. Home and the disk's root are none."""
        if not working_folder or "\0" in working_folder:
            return None
        root = self._root_around(Path(working_folder))
        return None if root in (self._home, root.parent) else root

    def clone_at(self, root: Path) -> Clone:
        """The clone that a root or one of its worktrees holds now."""
        return self.registrar.clones.at(main_checkout(root))

    def main_of(self, root: Path) -> Path:
        """The folder by which lists and cards name the project at `root`."""
        return self.registrar.clones.main_of(self.clone_at(root))

    def checkout_at(self, folder: Path, root: Path) -> Path:
        """The top of the worktree of `root` that `folder` is in, or else `root` itself."""
        top = paths.repository_folders(paths.real_path(folder))[0]
        return top if main_checkout(top) == root else root

    def ids_of(self, root: Path) -> list[str]:
        """The ids that the project's rows are stored under: one for each of its clones."""
        clones, own = self.registrar.clones, self.clone_at(root)
        return sorted({own.id, *(c.id for c in clones.in_project(clones.project_of(own)))})

    def id_for_storing(self, root: Path) -> str:
        """The id to store a row under, which `folder_of` knows from then on."""
        clone = self.clone_at(root)
        self.activity.note([(clone.id, clone.path, None)])
        return clone.id

    def folder_of(self, clone_id: str) -> Path:
        """The main folder of the project that a stored id belongs to."""
        clones = self.registrar.clones
        if clone := clones.by_id.get(clone_id):
            return clones.main_of(clone)
        return self.activity.folders().get(clone_id, Path(clone_id))

    def exclusion(self, *, with_database: bool = True) -> Exclusion:
        """What is excluded now. Only the database knows of clones that no scan has met yet."""
        listed, clones = self.store.get(), self.registrar.clones
        if not self._excludes_any():
            return Exclusion((), clones, {}, self._home)
        unwatched = [project.path for project in listed.projects if not project.watched]
        known = map(self._last_seen, {*clones.by_path, *unwatched})
        roots = [clone.path for clone in known if not self._project(clone).watched]
        keys = {k for root in roots for k in clones.keys_of(self._last_seen(root))}
        visited = (path for key, path in self._visits.all() if key in keys)
        roots += (path for path in visited if not self._last_seen(path).mark.inode)
        folders = self.activity.folders() if with_database else {}
        return Exclusion(roots, clones, folders | clones.folders, self._home)

    def past_exclusions(self) -> list[tuple[float, float, Exclusion]]:
        """The exclusions that have been lifted, each with when it began and ended."""
        clones = self.registrar.clones
        found: list[tuple[float, float, Exclusion]] = []
        for repository in (known for known in clones.repositories.values() if known.pauses):
            own = clones.in_project(clones.project_with(repository.key))
            roots = [clone.path for clone in own]
            roots += (path for key, path in self._visits.all() if key == repository.key)
            exclusion = Exclusion(roots, clones, {}, self._home)
            found += ((start, end, exclusion) for start, end in repository.pauses)
        return found

    def note_visit(self, folder: Path) -> None:
        """Remember that a session works in this folder, if that is in an excluded project."""
        if not self._excludes_any():
            return
        root = self._root_around(folder)
        if not self.get(root).watched:
            self._visits.note(self.clone_at(root).key, self.checkout_at(folder, root))

    def require_watched(self, root: Path) -> None:
        self.recognise([root])
        if self.exclusion().covers(root):
            raise SoulError("{project} is excluded from watching.", project=root)

    def ids_to_forget(self, root: Path) -> list[str]:
        """The project's ids and, if it is excluded, those of all that its exclusion covers."""
        ids, clones = self.ids_of(root), self.registrar.clones
        if self.get(root).watched or root == self._home:
            return ids
        roots = [root, *(clone.path for clone in clones.by_path.values() if clone.id in ids)]
        return sorted({*ids, *Exclusion(roots, clones, clones.folders, self._home).clone_ids})

    def keys_of(self, root: Path) -> tuple[str, ...]:
        """Its project's key, and then all others that a guard of its lines may be stored under."""
        return self.registrar.clones.keys_of(self.clone_at(root))

    def folders(self, root: Path) -> list[Folder]:
        return folders_of(self.keys_of(root)[0], self.registrar.clones)

    def question(self, root: Path) -> JoinQuestion | None:
        """What Soul has yet to ask about one of the project's folders."""
        clones = self.registrar.clones
        doubtful = (
            c for c in clones.in_project(self.keys_of(root)[0]) if c.resembles and c.is_here
        )
        return next(filter(None, (question_about(clone, clones) for clone in doubtful)), None)

    def private_file(self, root: Path) -> Path:
        """Only me: the person's own notes on a project. It may not exist yet."""
        return self.registrar.private_file(self.keys_of(root)[0])

    def add(self, path: Path) -> Project:
        """Add a folder, or the folder of a memory file. That clone becomes the main one."""
        root = self._root_for(path)
        self.make_main(root)
        project = self.update(root)
        self.note_use(root)
        return project

    def work_in(self, folder: Path) -> None:
        """If `folder` is in another clone of a project, its cards are saved there from now on."""
        root = self._root_around(folder)
        if self.main_of(root) != root:
            self.make_main(root)

    def make_main(self, root: Path) -> None:
        with self.registrar.surveying() as survey:
            survey.see(root)
            survey.make_main(root)

    def update(self, root: Path, change: ProjectChange = replace) -> Project:
        """Change a project's settings, adding it to the list if need be."""
        root = main_checkout(root)
        self.registrar.settle([root])
        with self.registrar.surveying() as survey:
            clone = survey.see(root)
            keys = survey.keys_in(survey.project_of(clone))
            before = self._project(clone, as_listed=True)
            after = change(before)
            changed = dict(after.settings.items() - before.settings.items())
            for key in keys:  # a restriction holds while any of the joined repositories has it
                names = changed.keys() if key == keys[0] else changed.keys() & RESTRICTIONS.keys()
                survey.change(key, {name: changed[name] for name in names})
            entries = [survey.mains[key] for key in keys if key in survey.mains]
            survey.list_changes.append(partial(ProjectList.referring, roots=entries, wanted=after))
        return self.get(root)

    def add_reference(self, root: Path, path: Path, note: str | None = None) -> Project:
        return self.update(root, partial(add_reference, path=path, note=note))

    def locate(self, old: Path, new: Path) -> Project:
        """Say where a project is now. What Soul has for the new folder joins it."""
        self._require_listed(old)
        paths.require_folder(new)
        root, known = self._root_for(new), self.registrar.clones.by_path.get(old)
        is_there = git_folder(old) and (known is None or known.is_here)
        if is_there and self.keys_of(old)[0] != self.keys_of(root)[0]:
            raise SoulError(
                "{old} is still there, and {new} is another project.", old=old, new=root
            )
        self._storage.require_memory_folder()
        with self.registrar.surveying() as survey:
            survey.relocate(known or survey.see(old), root)
        return self.add(root)

    def remove(self, root: Path) -> None:
        """Take a project off the list, with its references. Its files stay."""
        clones = self.registrar.clones
        clone = self._last_seen(root) if root in self.store.get().by_path else self.clone_at(root)
        self._require_listed(clones.main_of(clone))
        keys = clones.keys_in(clones.project_of(clone))
        mains = [clones.mains[key] for key in keys if key in clones.mains] or [root]

        def edit(listed: ProjectList) -> ProjectList:
            # Dropping an exclusion would start reading the logs that the person kept out.
            kept = (p for p in listed.projects if p.path not in mains or not p.watched)
            return ProjectList(tuple(kept), (*listed.removed, *mains))

        self.store.update(edit)

    def recognise(self, roots: Iterable[Path]) -> bool:
        """Get to know these folders, so that they can be followed. False if nothing was new."""
        news = list(filter(self.registrar.survey().has_news, dict.fromkeys(roots)))
        if news:
            self.registrar.settle(news)
        return bool(news)

    def is_parting(self, folder: Path) -> bool:
        """Whether its project has lost a clone, whose lines and turns have yet to go along."""
        clones = self.registrar.clones
        shares = len({*map(clones.project_of, clones.by_path.values())}) < len(clones.by_path)
        known = clones.by_path.get(self._root_around(folder)) if shares else None
        own = clones.in_project(clones.project_of(known)) if known else []
        return self._storage.has_memory_folder and (
            any(clone.has_lines_to_fetch for clone in clones.by_path.values())
            or (len(own) > 1 and any(clones.at(c.path).key != c.key for c in own if c.is_here))
        )

    def follow(self) -> None:
        """Catch up with what has happened to all known folders, and on other machines."""
        registrar = self.registrar
        known = registrar.clones.by_path.values()
        # An empty folder may be the mount point of a drive that is away.
        roots = [clone.path for clone in known if not (clone.created_ns and is_empty(clone.path))]
        registrar.settle(roots, self.activity.folders())
        self.activity.follow(registrar.clones.folders)
        if self._storage.has_memory_folder:
            for project in self.store.get().projects:
                self.move_extra_prompt(project)

    def move_extra_prompt(self, project: Project) -> None:
        """Move an extra prompt from projects.json, where format 1 kept it, to Only me."""

        def cleared(listed: ProjectList) -> ProjectList:
            changed = listed.changing(project.path, partial(replace, extra_prompt=""))
            return replace(changed, removed=listed.removed)

        if project.extra_prompt:
            self.registrar.add_to_private_file(self.keys_of(project.path)[0], project.extra_prompt)
            self.store.update(cleared)
            self.registrar.settle()

    def last_used(self) -> dict[Path, float]:
        """When each project last had a turn or was opened, the latest first."""
        used: dict[Path, float] = {}
        clones = self.registrar.clones
        for clone_id, when in self.activity.last_used().items():
            clone = clones.by_id.get(clone_id)
            used.setdefault(clones.main_of(clone) if clone else self.folder_of(clone_id), when)
        return used

    def note_use(self, root: Path) -> None:
        self.recognise([main_checkout(root)])
        self.note_activity({root: self._storage.clock()})

    def note_activity(self, last_used: Mapping[Path, float]) -> None:
        clones = ((self.clone_at(root), when) for root, when in last_used.items())
        self.activity.note((clone.id, clone.path, when) for clone, when in clones)

    def _excludes_any(self) -> bool:
        """Whether any project is excluded, by the lists alone, which spares hooks the disk."""
        listed, repositories = self.store.get().projects, self.registrar.clones.repositories
        return any(not p.watched for p in listed) or any(
            not r.watched for r in repositories.values()
        )

    def _last_seen(self, root: Path) -> Clone:
        """The clone as it is stored, without a look at the disk."""
        return self.registrar.clones.by_path.get(root) or Clone(root, "")

    def _project(self, clone: Clone, *, as_listed: bool = False) -> Project:
        """The settings of a clone's project, with the references and restrictions of all parts."""
        clones = self.registrar.clones
        first, *joined = (
            self._part(clone, key, as_listed) for key in clones.keys_in(clones.project_of(clone))
        )
        return first.joined_by(joined)

    def _part(self, clone: Clone, key: str, as_listed: bool) -> Project:
        """The settings of one repository, at the clone's folder."""
        listed, clones, root = self.store.get(), self.registrar.clones, clone.path
        settings = clones.repository(key).settings
        if clone.left and key not in clones.repositories:  # Soul has yet to store that it left
            settings |= clones.repository(clone.left[0]).restrictions
        seen = clones.by_path.get(root)
        is_own = clones.key_of(seen or clone) == key
        folders = filter(None, (root if is_own else None, clones.mains.get(key)))
        for path in folders:
            if stored := listed.by_path.get(path):
                return replace(stored.at(root), **settings | self.registrar.edits_in(stored))
            if path in listed.removed and not as_listed:
                return Project(root, watched=settings["watched"])
        return Project(root, **settings)

    def _root_around(self, folder: Path) -> Path:
        folder, clones = native(folder), self.registrar.clones
        if folder.is_absolute():
            folder = paths.real_path(folder)
        if not paths.is_folder(folder):
            folder = clones.whereabouts(folder) or folder
        added = self.store.get().by_path
        root = find_root(folder, self._home, added.keys(), self.main_of)
        # A worktree goes on pointing to where its repository was.
        return clones.present(root)

    def _root_for(self, path: Path) -> Path:
        paths.require_answer(path)
        if path.is_file() and path.name.lower() in map(str.lower, MEMORY_FILES):
            path = path.parent
        if not path.is_dir():
            if path.exists():
                raise SoulError("{path} is not a folder, an AGENTS.md or a CLAUDE.md.", path=path)
            raise SoulError("There is no folder {path}.", path=path)
        folder = path.resolve()
        # Outside a repository, a subfolder with a memory file is meant as a project of its own.
        is_own = not checkout_around(folder, self._home) and existing_memory_file(folder)
        return folder if is_own else self._root_around(folder)

    def _require_listed(self, root: Path) -> None:
        if all(project.path != root for project in self.all()):
            raise SoulError("{path} is not one of Soul's projects.", path=root)
