"""Runs the checks on a text that is being edited, or on files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_file, is_folder, is_same_file, real_path, relative_name
from soul.model.memory.checks import contents, other_lines
from soul.model.memory.checks.commands import missing_commands
from soul.model.memory.checks.mentions import mentions
from soul.model.memory.checks.other_lines import FindOdds
from soul.model.memory.checks.paths import Past, Surroundings, dead_home_paths, dead_paths
from soul.model.memory.checks.problems import Dismissals, OtherLine, Problem, problem_id
from soul.model.memory.destinations import InProject, OnlyMe, ProjectFile, destinations_for
from soul.model.memory.instruction_files import folder_governed_by
from soul.model.memory.markdown.outline import Outline, outline_of
from soul.model.memory.memory import Memory
from soul.model.memory.tree import Tree
from soul.model.projects.roots import STATE_FILE_NAME, checkout_of
from soul.model.storage.files.files import MEMORY_FILE_LIMIT
from soul.model.storage.storage import Storage

TREE_SECONDS = 30


class Checker:
    """Finds a file's problems. Keep one: it remembers a project's listing for a while."""

    def __init__(self, storage: Storage, memory: Memory, find_odds: FindOdds) -> None:
        self._find_odds = find_odds
        self._storage = storage
        self._memory = memory
        self._dismissals = Dismissals(storage, memory)
        self._listed: tuple[float, Tree, Past] | None = None

    def check(self, text: str, path: Path, project: Path | None) -> list[Problem]:
        """The problems of `text`, in order, the dismissed ones too."""
        outline = outline_of(text)
        problems = [
            *contents.secrets(text),
            *contents.hidden_text(text, outline),
            *contents.conflict_markers(outline),
        ]
        # A state file tells of work under way, whose files may be gone or still to come.
        if path.name.lower() != STATE_FILE_NAME.lower():
            problems += contents.too_large(text, path)
            problems += self._against_other_lines(outline, path, project)
            problems += self._untrue(outline, path, self._owner(path, project))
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
        return self._dismissals.change(problems, self._owner(path, project))

    def files_of(self, project: Path | None, checkout: Path | None = None) -> list[Path]:
        """About You, rules, and all of a project's memory and state files; a linked file once."""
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
        dismissed = self._dismissals.among(ids, owner)
        return [
            replace(problem, id=one, is_dismissed=one in dismissed)
            for problem, one in zip(problems, ids, strict=True)
        ]

    def _untrue(self, outline: Outline, path: Path, project: Path | None) -> Iterator[Problem]:
        found = list(mentions(outline))
        if project is None:
            yield from dead_home_paths(outline, found, self._storage.locations.home)
        elif is_folder(project):
            is_private = self._memory.places.holds(path)  # its paths start at the project too
            folder = real_path(project if is_private else path.parent)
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
            yield from dead_paths(outline, found, around)
            yield from missing_commands(outline, found, tree)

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
            name = (
                broader.place
                if isinstance(broader, InProject)
                else broader.label(self._memory.places)
            )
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
