"""Runs the checks on a text that is being edited, or on files."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from soul.model.base.messages import Message, SoulError
from soul.model.base.paths import is_file, is_folder, is_same_file, real_path
from soul.model.memory.checks import contents
from soul.model.memory.checks.commands import missing_commands
from soul.model.memory.checks.duplicates import duplicates, statements
from soul.model.memory.checks.mentions import mentions
from soul.model.memory.checks.odds import FindOdds, odds_with, odds_within
from soul.model.memory.checks.paths import Surroundings, dead_paths
from soul.model.memory.checks.problems import OtherLine, Problem
from soul.model.memory.destinations import InProject, OnlyMe, ProjectFile, destinations_for
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.memory.tree import Tree
from soul.model.projects.roots import STATE_FILE_NAME, checkout_of
from soul.model.storage.files.service import MEMORY_FILE_LIMIT
from soul.model.storage.service import Storage

TREE_SECONDS = 30


class Checker:
    """Keep one: it remembers a project's listing for a while, so that typing stays quick."""

    def __init__(self, storage: Storage, memory: Memory, find_odds: FindOdds) -> None:
        self._find_odds = find_odds
        self._storage = storage
        self._memory = memory
        self._listed: tuple[float, Tree] | None = None

    def check(
        self, text: str, path: Path, project: Path | None, others: Mapping[Path, str] | None = None
    ) -> list[Problem]:
        """The problems of `text`, in order. `others` has unsaved texts of other files."""
        outline = Outline(text)
        problems = [
            *contents.secrets(text),
            *contents.hidden_text(text, outline),
            *contents.conflict_markers(outline),
        ]
        # A state file tells of work under way, whose files may be gone or still to come.
        if path.name.lower() != STATE_FILE_NAME.lower():
            problems += contents.too_large(text, path)
            problems += self._against_other_lines(outline, path, project, others or {})
            problems += self._untrue(
                outline, path, None if self._memory.places.is_personal(path) else project
            )
        return sorted(problems, key=lambda problem: (problem.line, problem.start))

    def check_file(self, path: Path, project: Path | None) -> list[Problem]:
        try:
            return self.check(self._storage.files.read(path).text, path, project)
        except SoulError as error:
            if is_file(path) and path.stat().st_size > MEMORY_FILE_LIMIT:
                return [Problem(1, 0, 0, "too-large", error.message)]
            raise

    def files_of(self, project: Path | None, checkout: Path | None = None) -> list[Path]:
        """About You, rules, and all of a project's memory and state files; a linked file once."""
        paths = self._memory.places.personal_files()
        if project:
            checkout = checkout or project
            tree = self._tree(checkout)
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

    def _untrue(self, outline: Outline, path: Path, project: Path | None) -> Iterator[Problem]:
        found = list(mentions(outline))
        home = self._storage.locations.home
        if project is None:
            yield from dead_paths(outline, found, Surroundings(path.parent, home, None))
        elif is_folder(project):
            is_private = self._memory.places.holds(path)  # its paths start at the project too
            folder = real_path(project if is_private else path.parent)
            tree = self._tree(checkout_of(folder, project))
            references = tuple(r.path for r in self._memory.projects.get(project).reference_dirs)
            yield from dead_paths(outline, found, Surroundings(folder, home, tree, references))
            yield from missing_commands(outline, found, tree)

    def _against_other_lines(
        self, outline: Outline, path: Path, project: Path | None, unsaved: Mapping[Path, str]
    ) -> Iterator[Problem]:
        """Only the narrower line is marked: About You must keep what other projects need."""
        own = self._memory.destination_of(path, project)
        said: dict[str, tuple[Message, OtherLine]] = {}
        # Another instruction file is for other agents, or says what differs in its folder.
        for broader in [] if isinstance(own, ProjectFile) else destinations_for(own.project):
            file = self._memory.file_of(broader)
            if broader == own or is_same_file(file, path):
                break
            theirs = _outline(unsaved[file] if file in unsaved else self._text_or_nothing(file))
            name = (
                broader.place
                if isinstance(broader, InProject)
                else broader.label(self._memory.places)
            )
            yield from odds_with(outline, theirs, name, file, self._find_odds)
            if broader.outranks(own):
                message = Message("This is in {place} already.", place=name)
                said = {
                    s.words: (message, OtherLine(s.item.lines.start + 1, file))
                    for s in statements(theirs)
                } | said
        yield from duplicates(outline, said)
        yield from odds_within(outline, self._find_odds)

    def _text_or_nothing(self, path: Path) -> str:
        """An unreadable layer is reported when it is checked itself."""
        try:
            return self._storage.files.read(path).text
        except SoulError:
            return ""

    def _tree(self, root: Path) -> Tree:
        now = self._storage.clock()
        if not (self._listed and self._listed[1].root == root and now < self._listed[0]):
            self._listed = (now + TREE_SECONDS, Tree(root, self._storage.files))
        return self._listed[1]


_outline = lru_cache(maxsize=4)(Outline)  # the broader files, while another is typed in
