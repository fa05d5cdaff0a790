"""Runs the checks on a text that is being edited, or on files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_file, is_folder, is_same_file, real_path, relative_name
from soul.model.memory.checks import contents, other_lines
from soul.model.memory.checks.commands import missing_commands
from soul.model.memory.checks.lookups import FailedLookups, sought_in_vain
from soul.model.memory.checks.mentions import Mention, mentions
from soul.model.memory.checks.other_lines import FindOdds
from soul.model.memory.checks.paths import Past, Surroundings, dead_home_paths, dead_paths
from soul.model.memory.checks.problems import Dismissals, OtherLine, Problem, problem_id
from soul.model.memory.destinations import (
    Destination,
    InProject,
    OnlyMe,
    ProjectFile,
    destinations_for,
)
from soul.model.memory.instruction_files import folder_governed_by
from soul.model.memory.markdown.outline import Outline, outline_of
from soul.model.memory.memory import Memory
from soul.model.memory.notes.stores import files_in
from soul.model.memory.tree import Tree
from soul.model.projects.roots import STATE_FILE_NAME, checkout_of
from soul.model.storage.files.files import MEMORY_FILE_LIMIT
from soul.model.storage.storage import Storage

TREE_SECONDS = 30


class Checker:
    """Finds a file's problems. Keep one: it remembers a project's listing for a while."""

    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        find_odds: FindOdds,
        failed_lookups: Callable[[Path], FailedLookups],
    ) -> None:
        self._failed_lookups = failed_lookups
        self._find_odds = find_odds
        self._storage = storage
        self._memory = memory
        self.dismissals = Dismissals(storage, memory)
        self._listed: tuple[float, Tree, Past] | None = None

    def check(self, text: str, path: Path, project: Path | None) -> list[Problem]:
        """The problems of `text`, in order, the dismissed ones too."""
        outline = outline_of(text)
        problems = [
            *contents.secrets(text),
            *contents.hidden_text(text, outline),
            *contents.conflict_markers(outline),
        ]
        if store := self._memory.note_stores.holding(path, project):
            project = store.project
            problems += self._against_memory(outline, project)
            # Its links lead to other notes.
            named = [found for found in mentions(outline) if found.form not in ("link", "import")]
            problems += self._untrue(outline, named, path, project, project)
        # A state file tells of work under way, whose files may be gone or still to come.
        elif path.name.lower() != STATE_FILE_NAME.lower():
            problems += contents.too_large(text, path)
            problems += self._against_other_lines(outline, path, project)
            owner = self._owner(path, project)
            start = owner if self._memory.places.holds(path) else path.parent
            problems += self._untrue(outline, list(mentions(outline)), path, owner, start)
        problems.sort(key=lambda problem: (problem.line, problem.start))
        return self._named(problems, path, project)

    def check_file(self, path: Path, project: Path | None) -> list[Problem]:
        try:
            text = self._storage.files.read(path).text
        except SoulError as error:
            if is_file(path) and path.stat().st_size > MEMORY_FILE_LIMIT:
                problem = Problem(1, 0, 0, "too-large", error.message)
                return self._named([problem], path, project)
            raise
        return self.check(text, path, project)

    def check_references(self, project: Path) -> tuple[Path, list[Problem]]:
        """Secrets in the notes on a project's reference directories, and the file that has them."""
        path = self._memory.projects.store.path
        lines, problems = self._storage.files.text_or_nothing(path).split("\n"), []
        for folder, note in (
            (r.path, r.note) for r in self._memory.projects.get(project).reference_dirs
        ):
            for found in contents.secrets(note):
                places = (at for at, line in enumerate(lines, 1) if found.subject in line)
                message = Message("The note on {path}: {cause}", path=folder, cause=found.message)
                problems.append(replace(found, line=next(places, 1), message=message, fix=None))
        return path, self._named(problems, path, project)

    def toggle(self, problems: Sequence[Problem], path: Path, project: Path | None) -> Message:
        return self.dismissals.change(problems, self._owner(path, project))

    def files_of(self, project: Path | None, checkout: Path | None = None) -> list[Path]:
        """About You, rules, and a project's memory, state and notes; a linked file once."""
        paths = self._memory.places.personal_files()
        if project:
            checkout = checkout or project
            tree, _ = self._facts(checkout)
            paths += [
                checkout / name for name in self._memory.instruction_files.of(checkout, afresh=True)
            ]
            paths += [self._memory.file_of(OnlyMe(project))]
            paths += [
                p
                for p in tree.named(STATE_FILE_NAME)
                if p.parent == checkout or not tree.may_be_absent(p.parent)
            ]
        for store in self._memory.note_stores.for_projects([project] if project else []):
            with suppress(SoulError):  # a scan names the folder
                paths += files_in(store) if store.project else []
        first_names = {real_path(path): path for path in reversed(paths)}
        return [
            path for path in dict.fromkeys(paths) if path in first_names.values() and is_file(path)
        ]

    def _owner(self, path: Path, project: Path | None) -> Path | None:
        return None if self._memory.places.is_personal(path) else project

    def _named(self, problems: list[Problem], path: Path, project: Path | None) -> list[Problem]:
        """Give each problem its id, which is the same in every checkout and by every link."""
        file, owner = real_path(path), self._owner(path, project)
        if self._memory.places.holds(path):
            name = "" if owner else path.name  # Only me is renamed when projects are joined
        else:
            top = checkout_of(file.parent, owner) if owner else None
            name = relative_name(file, top) if top and top in file.parents else str(file)
        ids = [problem_id(problem, name) for problem in problems]
        dismissed = self.dismissals.among(ids, owner)
        return [
            replace(problem, id=one, is_dismissed=one in dismissed)
            for problem, one in zip(problems, ids, strict=True)
        ]

    def _untrue(
        self,
        outline: Outline,
        found: list[Mention],
        path: Path,
        project: Path | None,
        start: Path | None,
    ) -> Iterator[Problem]:
        """Find dead paths and commands. `start` is the folder that the file's paths start at."""
        if project is None:
            yield from dead_home_paths(outline, found, self._storage.locations.home)
        elif is_folder(project):
            folder = real_path(start or project)
            tree, past = self._facts(checkout_of(folder, project))
            governed = folder_governed_by((folder / path.name).as_posix())
            around = Surroundings(
                real_path(path),
                folder,
                Path(governed) if governed else folder,
                tree,
                past,
                tuple(r.path for r in self._memory.projects.get(project).reference_dirs),
            )
            sought = list(sought_in_vain(outline, found, around, partial(self._lookups, project)))
            known = {(problem.line, problem.start) for problem in sought}
            yield from sought
            yield from (
                p for p in dead_paths(outline, found, around) if (p.line, p.start) not in known
            )
            yield from missing_commands(outline, found, tree)

    def _lookups(self, project: Path) -> FailedLookups:
        try:
            return self._failed_lookups(project)
        except SoulError:  # the other checks need no database
            return []

    def _against_memory(self, outline: Outline, project: Path | None) -> Iterator[Problem]:
        """Find where an agent's notes oppose a saved line."""
        for place in destinations_for(project):
            file = self._memory.file_of(place)
            theirs = outline_of(self._storage.files.text_or_nothing(file))
            yield from other_lines.odds_with(
                outline, theirs, self._name(place), file, self._find_odds
            )

    def _name(self, place: Destination) -> Message:
        return place.place if isinstance(place, InProject) else place.label(self._memory.places)

    def _against_other_lines(
        self, outline: Outline, path: Path, project: Path | None
    ) -> Iterator[Problem]:
        # Only the narrower line is marked: About You must keep what other projects need.
        own = self._memory.destination_of(path, project)
        said: dict[str, tuple[Message, OtherLine]] = {}
        # Another instruction file is for other agents, or says what differs in its folder.
        for broader in [] if isinstance(own, ProjectFile) else destinations_for(own.project):
            file = self._memory.file_of(broader)
            if broader == own or is_same_file(file, path):
                break
            theirs = outline_of(self._storage.files.text_or_nothing(file))
            name = self._name(broader)
            yield from other_lines.odds_with(outline, theirs, name, file, self._find_odds)
            if broader.outranks(own):
                message = Message("This is in {place} already.", place=name)
                said = {
                    s.words: (message, OtherLine(s.item.lines.start + 1, file))
                    for s in other_lines.statements(theirs)
                    if not s.setting
                } | said
        yield from other_lines.duplicates(outline, said)
        yield from other_lines.odds_within(outline, self._find_odds)

    def _facts(self, root: Path) -> tuple[Tree, Past]:
        now = self._storage.clock()
        if not (self._listed and self._listed[1].root == root and now < self._listed[0]):
            self._listed = (now + TREE_SECONDS, Tree(root, self._storage.files), Past(root))
        return self._listed[1:]
