"""Finds the scoped rules in a checkout, and what one agent lacks of each."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from posixpath import normpath
from typing import NamedTuple

from soul.model.agents.formats.markdown import FRONT_MATTER, front_matter_words, globs_named
from soul.model.agents.instructions import Instructions, SeenFile
from soul.model.agents.spec import RULE_FOLDERS, Cap
from soul.model.base.hidden_text import remove_hidden
from soul.model.base.paths import exists, is_same_file, real_path, relative_name
from soul.model.base.text import one_line
from soul.model.briefing.prefix.chunks import KnownText, without_silent_comments
from soul.model.briefing.prefix.composer import MAIN_FILES, Composer, own_texts
from soul.model.briefing.prefix.sections import Prefix, PrefixSection
from soul.model.guards.clearance import checksum, stamps_of
from soul.model.guards.clearance_writer import Scope, Scopes, cues_of
from soul.model.guards.matching import glob_parts, is_among
from soul.model.projects.git import ask_git
from soul.model.projects.roots import is_third_party

SECTION = "scoped_rules"
USUAL_CAP = Cap(20_000, "characters")  # on one call's rules, where the agent sets none


class ScopedRule(NamedTuple):
    """A subfolder's instruction file, or a rule file that names the files that it is for."""

    path: Path
    folder: Path  # that it holds in
    globs: frozenset[str]  # empty for all of the folder
    text: str
    missing: str = ""  # what the agent would not load by itself

    @property
    def name(self) -> str:
        """What it goes by in a session. A rule that has changed is another."""
        return checksum(str(real_path(self.path)), self.missing)

    def is_for(self, file: Path) -> bool:
        def matches(globs: Iterable[str]) -> bool:
            return is_among(file, globs, self.folder, self.folder)

        spared = {glob for glob in self.globs if glob.startswith("!")}
        is_named = not self.globs or matches(self.globs - spared)
        return file.is_relative_to(self.folder) and is_named and not matches(g[1:] for g in spared)

    def globs_from(self, top: Path) -> tuple[str, ...]:
        folder = relative_name(self.folder, top)
        return tuple(normpath(f"{folder}/{glob}") for glob in sorted(self.globs or ["**"]))


class ScopedRules:
    """The scoped rules of a session that has started in `folder`.

    With `asks_git`, the folders to look in are not yet known to be the project's own.
    """

    def __init__(
        self,
        instructions: Instructions,
        composer: Composer,
        folder: Path,
        *,
        asks_git: bool = False,
    ) -> None:
        self._asks_git = asks_git
        self._instructions = instructions
        self._composer = composer
        self._folder = folder
        self._given = composer.way_down(folder)  # whose main files come when it starts
        self.top = self._given[0] if self._given else None
        self.cap = instructions.spec.cap or USUAL_CAP
        self.seen = Scopes(str(self.top or ""), (*MAIN_FILES, *RULE_FOLDERS), {})
        if self.top and not exists(self.top / ".git"):
            self.seen.absent = tuple(str(at / ".git") for at in self.top.parents)
        self._found: dict[Path, list[ScopedRule]] = {}

    def lacking_for(self, files: Iterable[Path]) -> list[ScopedRule]:
        """List the rules for these files that the agent would not load, the broadest first."""
        found: dict[Path, ScopedRule] = {}
        if top := self.top:
            self.in_folder(top)
            for file in (file for file in files if file.is_relative_to(top)):
                folders = (at for at in reversed(file.parents) if at.is_relative_to(top))
                rules = (rule for at in folders for rule in self.in_folder(at))
                found |= {rule.path: rule for rule in rules if rule.missing and rule.is_for(file)}
        return list(found.values())

    def in_folder(self, folder: Path) -> list[ScopedRule]:
        if folder not in self._found:
            entries = [str(folder / name) for name in self.seen.rule_names]
            is_there = any(map(os.path.exists, entries)) or self._instructions.has_drafts
            self._found[folder] = (
                self._look_in(folder, Scope(stamps_of(entries))) if is_there else []
            )
        return self._found[folder]

    def fitting(self, rules: Sequence[ScopedRule], beside: str) -> Sequence[ScopedRule]:
        """Choose the first rules, as many as fit one reply. The others wait for the next call."""
        sizes = accumulate(self.cap.measure(self._section(rule).text) for rule in rules)
        room = self.cap.limit - self.cap.measure(beside)
        return rules[: max(1, sum(size <= room for size in sizes))]

    def as_prefix(self, rules: Iterable[ScopedRule], beside: str = "") -> Prefix:
        """Word rules for the agent, as far as they fit its cap `beside` another text."""
        cap = Cap(self.cap.limit - self.cap.measure(beside), self.cap.unit)
        return Prefix(tuple(map(self._section, rules))).within(cap)

    def _section(self, rule: ScopedRule) -> PrefixSection:
        name = relative_name(rule.path, self.top or rule.path)
        globs = rule.globs_from(self.top or rule.folder)
        head = one_line(remove_hidden(f"From {name}, for {', '.join(globs)}:"))
        return PrefixSection(SECTION, f"{head}\n{rule.missing}", rule.path)

    def _look_in(self, folder: Path, scope: Scope) -> list[ScopedRule]:
        """Find a folder's rules, and note for the quick path what the answer rests on."""
        top = self.top or folder
        way = [at for at in (folder, *folder.parents) if at.is_relative_to(top)]
        scope.stamps |= stamps_of([str(at / ".gitignore") for at in way])
        is_foreign = is_third_party(f"{relative_name(folder, top)}/") or any(
            exists(at / ".git") for at in way[:-1]
        )
        rules = [] if is_foreign else self._with_missing([*self._read(folder, scope)])
        if self._asks_git and folder != top and any(rule.missing for rule in rules):
            names = "\0".join(relative_name(rule.path, top) for rule in rules)
            ignored = ask_git(top, "check-ignore", "-z", "--stdin", questions=names) or ""
            rules = [
                rule for rule in rules if relative_name(rule.path, top) not in ignored.split("\0")
            ]
        for rule in (rule for rule in rules if rule.missing):
            parts = (parts for glob in rule.globs or ["*"] for parts in glob_parts(glob))
            scope.rules.append((rule.name, cues_of(parts)))
        scope.stamps |= stamps_of([*map(str, self._instructions.settings_read)])
        self.seen.scopes[str(folder)] = scope
        return rules

    def _read(self, folder: Path, scope: Scope) -> Iterator[ScopedRule]:
        for source in () if folder in self._given else self._composer.main_sources(folder):
            scope.stamps |= stamps_of([str(source.path)])
            yield ScopedRule(source.path, folder, frozenset(), source.text)
        for name, key in RULE_FOLDERS.items():
            scope.stamps |= stamps_of([at for at, _, _ in os.walk(folder / name)])
            paths = self._instructions.markdown_under(folder / name, (".md", ".mdc"))
            scope.stamps |= stamps_of([str(at) for path in paths for at in (path, path.parent)])
            for file in self._instructions.load_all(p for p in paths if ".local" not in p.suffixes):
                if globs := globs_named(file.text, key):
                    is_always = front_matter_words(file.text, "alwaysApply") == {"true"}
                    body = re.sub(FRONT_MATTER, "", file.text, count=1)
                    yield ScopedRule(
                        file.path, folder, frozenset({"**"} if is_always else globs), body
                    )

    def _with_missing(self, rules: list[ScopedRule]) -> list[ScopedRule]:
        """Work out what the agent lacks. What two files say for the same files is given once."""
        own = [rule for rule in rules if self._is_left_to_agent(rule)]
        found: list[ScopedRule] = []
        for rule in rules:
            alike = (other.text for other in (*own, *found) if other.globs == rule.globs)
            lacking = (
                "" if rule in own else KnownText([*self._held, *alike]).missing_part(rule.text)
            )
            found.append(rule._replace(missing=without_silent_comments(remove_hidden(lacking))))
        return found

    def _is_left_to_agent(self, rule: ScopedRule) -> bool:
        """Whether the agent loads the file by itself, or has been told not to."""
        files = self._own_files if rule.globs else self._instructions.nested_files(rule.folder)
        return any(f.status != "shadowed" and is_same_file(f.path, rule.path) for f in files)

    @cached_property
    def _own_files(self) -> list[SeenFile]:
        return self._instructions.project_files(self._folder)

    @cached_property
    def _held(self) -> list[str]:
        return own_texts(self._own_files)
