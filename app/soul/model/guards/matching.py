"""Whether a command or a file is one that a guard names."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from soul.model.agents.formats.globs import expand_braces, matches_glob
from soul.model.base.messages import SoulError
from soul.model.base.paths import exists, real_path
from soul.model.guards.programs import Run, runs_in
from soul.model.guards.shell import UnreadableError, commands_in
from soul.model.guards.store import Guard
from soul.model.projects.projects import Projects
from soul.model.projects.roots import checkout_of

# Other spellings of a word, by program or by a program and its first word.
SYNONYMS: dict[str, dict[str, str]] = {
    "bun": {"i": "install", "run": ""},
    "docker": {"-v": "--volumes"},
    "git": {"-f": "--force"},
    "git add": {"-A": "--all"},
    "git commit": {"-n": "--no-verify"},
    "npm": {"i": "install", "t": "test"},
    "pnpm": {"i": "install", "t": "test", "run": ""},
    "rm": {"--force": "-f", "--recursive": "-r", "-R": "-r"},
    "yarn": {"run": ""},
}
LONGEST_CLUSTER = 3  # -rf is two options, and -delete is one
WILDCARD = r"[*?]+|\[!?\]?[^\]]*\]"


def named_command(guard: Guard) -> Run:
    try:
        commands = commands_in(guard.command)
    except UnreadableError:
        commands = []
    named = Run.of(commands[0].words) if len(commands) == 1 else None
    if named is None:
        raise SoulError(
            "“{command}” is not one command. Name a program and its first words, such as git push.",
            command=guard.command,
        )
    return named._replace(arguments=[word for word in named.arguments if word != "*"])


def stops_command(guard: Guard, script: str, *, may_be_cut: bool = False) -> bool:
    """Whether a script runs the guard's command: its words first, its options anywhere.

    A program that is named alone may run through `uv run` or `npx`, as "never bare python" wants.
    """
    try:
        named = named_command(guard)
    except SoulError:
        return False
    words, options = _words(named), _options(named)
    text = guard.containing.casefold()
    return any(
        re.fullmatch(rf"{re.escape(named.program)}(?:\d[\d.]*)?", run.program)  # pip3 is pip
        and bool(named.arguments or not run.is_through_runner)
        and _words(run)[: len(words)] == words
        and _options(run) >= options
        and text in " ".join([*run.arguments, *run.input]).casefold()
        for run in runs_in(script, may_be_cut=may_be_cut)
    )


def stops_write(guard: Guard, file: PurePath, top: PurePath, home: Path) -> bool:
    """Whether a guard's globs match a file, read as in a .gitignore at `top`."""
    glob = _glob(guard)
    # Web frameworks put brackets into the names of files.
    return any(_is_named(one, file, top, home) for one in {glob, glob.replace("[", "[[]")})


def _is_named(pattern: str, file: PurePath, top: PurePath, home: Path) -> bool:
    if pattern.startswith("~/"):
        pattern, top = pattern[1:], home
    elif re.match(r"/|\w:/", pattern) and matches_glob(_folded(file), f"{pattern}/**"):
        return True
    is_name = "/" not in pattern
    if not file.is_relative_to(top):
        return is_name and matches_glob(_folded(PurePath(file.name)), pattern)
    within = f"{'**/' if is_name else ''}{pattern.removeprefix('./').lstrip('/')}/**"
    return matches_glob(_folded(file.relative_to(top)), within)


def place_of(file: Path, projects: Projects, session: Path) -> tuple[Path, Path]:
    """The project that a file belongs to, and the top of the checkout that it is in."""
    folder = real_path(file.parent)
    root = projects.around(folder).path
    if root == folder and folder.is_relative_to(session) and not exists(root / ".git"):
        root = session  # no repository says where the project begins
    return root, checkout_of(folder, root)


def holds_in(guard: Guard, roots: Sequence[Path], projects: Projects) -> bool:
    return not guard.project or any(guard.project in projects.keys_of(root) for root in roots)


def sure_parts(guard: Guard) -> list[list[str]]:
    """Text that every call that it stops must have: all the pieces of at least one list.

    A piece begins or ends with a space where a word does.
    """
    if guard.write:
        patterns = expand_braces(_glob(guard)) or [""]
        return [re.split(WILDCARD, f" {pattern} ") for pattern in patterns]
    try:
        named = named_command(guard)
    except SoulError:
        return []
    respelt = SYNONYMS.get(named.program, {}).values()
    words = (word for word in _words(named) if word not in respelt)
    return [[f" {named.program} ", *(f" {word} " for word in words), *guard.containing.split()]]


def _words(run: Run) -> list[str]:
    usual = SYNONYMS.get(run.program, {})
    words = (run.arguments[place] for place in run.operand_places())
    return [*filter(None, (usual.get(word, word) for word in words))]


def _options(run: Run) -> set[str]:
    options: set[str] = set()
    for word in run.arguments:
        if re.fullmatch(rf"-[A-Za-z]{{1,{LONGEST_CLUSTER}}}", word):
            options.update(f"-{letter}" for letter in word[1:])
        elif word.startswith("-"):
            options.update((word, word.partition("=")[0]))
    first = " ".join([run.program, *_words(run)[:1]])
    usual = SYNONYMS.get(run.program, {}) | SYNONYMS.get(first, {})
    return {usual.get(option, option) for option in options}


def _glob(guard: Guard) -> str:
    slashed = re.sub(r"\\(?=[][])", "", guard.write.strip()).replace("\\", "/")
    return slashed.rstrip("/").casefold()


def _folded(path: PurePath) -> Path:
    # macOS and Windows do not mind the case.
    return Path(path.as_posix().casefold())
