"""Runs the checks on a text that is being edited, or on files."""

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from soul.model.agents.registry import INSTRUCTION_FILES
from soul.model.base.messages import Message, SoulError
from soul.model.memory.checks import contents
from soul.model.memory.checks.commands import missing_commands
from soul.model.memory.checks.duplicates import duplicates, statements
from soul.model.memory.checks.mentions import mentions
from soul.model.memory.checks.paths import Surroundings, dead_paths
from soul.model.memory.checks.problems import Problem
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.memory.tree import Tree
from soul.model.projects.roots import STATE_FILE_NAME, checkout_of, existing_memory_file
from soul.model.storage.files.service import MEMORY_FILE_LIMIT
from soul.model.storage.service import Storage

PROJECT_FILES = (*dict.fromkeys(Path(name).name for name in INSTRUCTION_FILES), STATE_FILE_NAME)
TREE_SECONDS = 30


class Checker:
    """Keep one: it remembers a project's listing for a while, so that typing stays quick."""

    def __init__(self, storage: Storage, memory: Memory) -> None:
        self._storage = storage
        self._memory = memory
        self._listed: tuple[float, Tree] | None = None

    def check(
        self, text: str, path: Path, project: Path | None, others: Mapping[Path, str] | None = None
    ) -> list[Problem]:
        """The problems of `text`, in order. `others` has unsaved texts of About You and rules."""
        outline = Outline(text)
        problems = [
            *contents.secrets(text),
            *contents.hidden_text(text, outline),
            *contents.conflict_markers(outline),
        ]
        # A state file tells of work under way, whose files may be gone or still to come.
        if path.name.lower() != STATE_FILE_NAME.lower():
            problems += contents.too_large(text, path)
            problems += duplicates(outline, self._broader_statements(path, others or {}))
            problems += self._untrue(outline, path, None if path in self._personal else project)
        return sorted(problems, key=lambda problem: (problem.line, problem.start))

    def check_file(self, path: Path, project: Path | None) -> list[Problem]:
        try:
            return self.check(self._storage.files.read(path).text, path, project)
        except SoulError as error:
            if os.path.isfile(path) and path.stat().st_size > MEMORY_FILE_LIMIT:
                return [Problem(1, 0, 0, "too-large", error.message)]
            raise

    def files_of(self, project: Path | None) -> list[Path]:
        """About You, rules, and the project's memory and state files; a linked file only once."""
        paths = [*self._personal]
        if project:
            tree = self._tree(project)
            found = [path for name in PROJECT_FILES for path in tree.named(name)]
            paths += filter(None, [existing_memory_file(project)])
            paths += [p for p in found if p.parent == project or not tree.may_be_absent(p.parent)]
        first_names = {os.path.realpath(path): path for path in reversed(paths)}
        return [
            path
            for path in dict.fromkeys(paths)
            if path in first_names.values() and os.path.isfile(path)
        ]

    @property
    def _personal(self) -> list[Path]:
        return self._memory.places.personal_files()

    def _untrue(self, outline: Outline, path: Path, project: Path | None) -> Iterator[Problem]:
        found = list(mentions(outline))
        home = self._storage.locations.home
        if project is None:
            yield from dead_paths(outline, found, Surroundings(path.parent, home, None))
        elif os.path.isdir(project):
            folder = Path(os.path.realpath(path.parent))
            tree = self._tree(checkout_of(folder, project))
            references = tuple(r.path for r in self._memory.projects.get(project).reference_dirs)
            yield from dead_paths(outline, found, Surroundings(folder, home, tree, references))
            yield from missing_commands(outline, found, tree)

    def _broader_statements(self, path: Path, unsaved: Mapping[Path, str]) -> dict[str, Message]:
        """Only the narrower copy is the duplicate: About You must keep what other projects need."""
        layers = {
            self._memory.about_you_file: Message("About You says this already."),
            self._memory.rules_file: Message("Your rules say this already."),
        }
        said: dict[str, Message] = {}
        for layer, message in layers.items():
            if os.path.realpath(layer) == os.path.realpath(path):
                break
            text = unsaved[layer] if layer in unsaved else self._text_or_nothing(layer)
            said = dict.fromkeys(_words_of(text), message) | said
        return said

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


@lru_cache(maxsize=4)
def _words_of(text: str) -> tuple[str, ...]:
    return tuple(statement.words for statement in statements(Outline(text)))
