"""Paths that a memory file names and the disk does not have."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from msgspec import Struct

from soul.model.base.messages import Message
from soul.model.base.paths import exists, is_folder
from soul.model.memory.checks.mentions import Mention, is_asserted
from soul.model.memory.checks.problems import Problem, TextFix, line_fix
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.tree import Tree
from soul.model.projects.git import ask_git

BLAMED_LINE = re.compile(r"^([0-9a-f]{40,64}) \d.*\n((?:[^\t\n].*\n)*)\t(.*)", re.MULTILINE)
# A path, or a script with what runs it, and then a line number, a symbol or arguments.
IN_CODE = re.compile(
    r"(?:(?:python3?|node|bash|sh|ruby|tsx|pytest|uv run|source) +)*([^\s:#]+)(?:[:#][\w:-]*| .*)?"
)
PLAIN_PATH = re.compile(r"(?:~/)?[\w.][\w. /-]*")
PLACEHOLDER = re.compile(
    r"(?i:path/to|\.\.\.|xxx|yyyy|nnn|(?<![a-z])(?:foo|bar|baz|xyz|my|your|some|new|name)(?![a-z]))"
    r"|(?:My|Your|Foo)[A-Z]|Name\b|(?:^|/)[A-Z_]+/|(?:^|/)[A-Za-z]\.\w+$"
)
EXTENSION = re.compile(r"\w\.[A-Za-z]\w{0,7}$")
# Where only these begin a path, it is taken for one even if the whole folder has gone.
USUAL_FOLDERS = (".", "src", "app", "scripts", "docs", "tests", "tools", "packages", "config")

COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}


class Past:
    """Asks one checkout's git history about missing paths, and keeps the answers."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._ask: Callable[..., str | None] = cache(lambda *words: ask_git(root, *words))
        self._origins: dict[Path, dict[str, str]] = {}

    def origin_of(self, file: Path, line: str) -> str | None:
        """The commit that wrote a line. None if it is not committed, or history starts with it."""
        if file not in self._origins:
            self._origins[file] = self._blame(file) if self._is_all_here else {}
        return self._origins[file].get(line.strip())

    def had(self, commit: str, paths: Sequence[Path]) -> bool:
        """Whether one of the files or folders was there in that commit."""
        return bool(self._ask("ls-tree", "--name-only", commit, "--", *self._names(paths)))

    def ever_had(self, paths: Sequence[Path]) -> bool:
        return bool(self._ask("rev-list", "-1", "HEAD", "--", *self._names(paths)))

    def _names(self, paths: Sequence[Path]) -> list[str]:
        return [path.relative_to(self._root).as_posix() for path in paths]

    @cached_property
    def _is_all_here(self) -> bool:
        # In a partial clone, git would fetch what it lacks from the network.
        return not self._ask("config", "--get-regexp", r"\.(promisor|partialclone)$")

    def _blame(self, file: Path) -> dict[str, str]:
        if not file.is_relative_to(self._root):
            return {}
        # Without --no-textconv, a stranger's settings could name a program to run.
        options = ("--line-porcelain", "--no-textconv", "--no-root", "-w")
        blamed = ask_git(self._root, "blame", *options, "HEAD", "--", *self._names([file])) or ""
        return {
            line.strip().lstrip("\ufeff"): commit
            for commit, details, line in BLAMED_LINE.findall(blamed)
            if "\nboundary\n" not in details
        }


class Surroundings(Struct, frozen=True):
    """Where the paths of a project's file may start, and what is known of them."""

    file: Path
    folder: Path  # the file's own, where its links start
    governed: Path  # the one that it instructs agents about: for a rule file, not its own
    tree: Tree
    past: Past
    references: tuple[Path, ...]


def dead_paths(
    outline: Outline, found: Iterable[Mention], around: Surroundings
) -> Iterator[Problem]:
    for mention, span, path in _named_paths(found):
        if _is_dead(outline, mention, path, around):
            yield dead_path(outline, mention, span, path, around)


def dead_home_paths(outline: Outline, found: Iterable[Mention], home: Path) -> Iterator[Problem]:
    """Find missing paths under the home, for About You and Rules, which name no project."""
    for mention, span, path in _named_paths(found):
        is_missing = (
            path.startswith("~/") and EXTENSION.search(path) and not exists(home / path[2:])
        )
        if is_missing and is_asserted(outline, mention):
            yield dead_path(outline, mention, span, path, None)


def _named_paths(found: Iterable[Mention]) -> Iterator[tuple[Mention, range, str]]:
    for mention in found:
        start, written = _path_in(mention)
        path = unquote(written) if mention.form == "link" else written
        if PLAIN_PATH.fullmatch(path):
            yield mention, range(mention.start + start, mention.start + start + len(written)), path


def dead_path(
    outline: Outline, mention: Mention, span: range, path: str, around: Surroundings | None
) -> Problem:
    message = Message("{path} does not exist.", path=path)
    fix = _fix(outline, mention, span, path, around)
    subject = f"{path}\n{outline.lines[mention.line].strip()}"
    return Problem(
        mention.line + 1, span.start, span.stop, "dead-path", message, fix, None, subject
    )


def _path_in(mention: Mention) -> tuple[int, str]:
    if mention.form == "code":
        found = IN_CODE.fullmatch(mention.text)
        return (found.start(1), found[1]) if found and "/" in found[1] else (0, "")
    return 0, "" if mention.form == "shell" else re.split("[#?]", mention.text)[0]


def _is_dead(outline: Outline, mention: Mention, path: str, around: Surroundings) -> bool:
    """Whether a path has gone: by git's history, or else by surely being this project's."""
    tree, is_link = around.tree, mention.form in ("link", "import")
    starts = (around.folder, around.governed, tree.root, *around.references)
    spellings = (path, mention.text)  # the second for a name with spaces
    if path[0] == "~" or any(exists(start / name) for start in starts for name in spellings):
        return False  # "~" may be a colleague's home
    meant = [around.folder] if is_link else [around.governed]
    meant += [] if path.startswith("..") else [around.governed, tree.root]
    targets = list(dict.fromkeys(Path(os.path.normpath(start / path)) for start in meant))
    if any(not t.is_relative_to(tree.root) or tree.may_be_absent(t) for t in targets):
        return False
    if not is_link and _is_shorthand(path, targets[0], tree):
        return False
    origin = around.past.origin_of(around.file, outline.lines[mention.line])
    if origin and around.past.had(origin, targets):
        return True  # it was there when the line was written
    if PLACEHOLDER.search(path) or not is_asserted(outline, mention):
        return False
    if is_link:
        may_lead_out = path.startswith("..") and not (origin or is_folder(targets[0].parent))
        is_file = "/" in path or bool(EXTENSION.search(path))
        return is_file and not may_lead_out and not _is_host(path)
    # What a project has never had is mostly an example, a plan or another project's.
    return around.past.ever_had(targets) if origin else _is_surely_a_path(path, meant)


def _is_host(path: str) -> bool:
    return re.match(r"[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)", path) is not None


def _is_surely_a_path(path: str, starts: Iterable[Path]) -> bool:
    # `origin/main`, `text/html` and `next/image` look the same, so more than a slash is needed.
    first, *rest = path.rstrip("/").split("/")
    is_rooted = any(is_folder(start / first) for start in starts)
    if EXTENSION.search(path):
        return is_rooted or first in USUAL_FOLDERS
    is_a_folder = path.endswith("/") or len(rest) > 1 or first == "src"
    return bool(rest) and is_a_folder and first != "." and (is_rooted or first == "src")


def _is_shorthand(path: str, target: Path, tree: Tree) -> bool:
    """Whether it is the tail of a longer path, or a module without its extension."""
    parts = Path(path).parts
    if any(found.parts[-len(parts) :] == parts for found in tree.named(target.name)):
        return True
    if tree.is_left_out("/".join(parts)):
        return True
    if target.suffix in COMPILED_FROM:  # as TypeScript's imports are written
        return any(
            _is_shorthand(str(Path(path).with_suffix(s)), target.with_suffix(s), tree)
            for s in COMPILED_FROM[target.suffix]
        )
    return not target.suffix and any(target.parent.glob(f"{target.name}.*"))


def _fix(
    outline: Outline, mention: Mention, span: range, path: str, around: Surroundings | None
) -> TextFix | None:
    """Point at the one file that has the name now, or else drop an item that says nothing else."""
    line, number = outline.lines[mention.line], range(mention.line, mention.line + 1)
    namesakes = around.tree.named(Path(path).name) if around else []
    if around and len(namesakes) == 1:
        start = around.folder if mention.form in ("link", "import") else around.governed
        moved = Path(os.path.relpath(namesakes[0], start)).as_posix()
        moved += "/" if path.endswith("/") else ""
        spelt = quote(moved) if mention.form == "link" and " " in moved else moved
        new = line[: span.start] + spelt + line[span.stop :]
        return line_fix(Message("Change to {name}", name=moved), outline.lines, number, [new])
    says_more = re.search(r"[;.!] +\S|[；。].", line.strip().lstrip("0123456789."))
    is_whole_item = any(item.lines == number for item in outline.items_in(number)[:1])
    if (is_whole_item and not says_more) or line.strip() == f"@{path}":
        return line_fix(Message("Remove the line"), outline.lines, number)
    return None
