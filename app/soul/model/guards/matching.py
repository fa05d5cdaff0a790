"""Whether a command or a file is one that a guard names."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path, PurePath
from posixpath import normpath

from soul.model.agents.formats.globs import expand_braces, matches_glob
from soul.model.base.messages import SoulError
from soul.model.base.paths import exists, real_path
from soul.model.guards import programs
from soul.model.guards.runs import Run, past_runs
from soul.model.guards.shell import UnreadableError, commands_in
from soul.model.guards.store import Guard
from soul.model.projects.projects import Projects
from soul.model.projects.roots import checkout_of

WILDCARD = r"[*?]+|\[!?\]?[^\]]*\]"
# What follows their first operand is meant for the program that they start.
STARTERS = (programs.INTERPRETER, programs.SHELL, programs.WRAPPER)


@lru_cache(maxsize=256)
def named_commands(text: str) -> tuple[Run, ...]:
    """Read the commands that the person has named. Raises if there are none."""
    try:
        runs = (Run([w for w in command.words if w != "*"]) for command in commands_in(text))
        named = [run for run in runs if run.facts.role != programs.CHANGES_FOLDER]
    except UnreadableError:
        named = []
    if not (named and all(run.program for run in named)):
        raise _not_a_command(text)
    return tuple(named)


def named_command(guard: Guard) -> Run:
    first, *others = named_commands(guard.command)
    if others:
        raise _not_a_command(guard.command)
    return first


def is_run_of(named: Run, run: Run) -> bool:
    """Whether a run has a command's words first and its options anywhere, and does something."""
    words = named.operands
    if programs.TARGETS in run.facts.traits:
        has_words = {*words} <= {*run.operands}
    else:
        has_words = run.operands[: len(words)] == words
    return has_words and _has_options(run, named) and _does_something(run, named)


def stands_for(named: Run, run: Run) -> bool:
    """Whether a run has all of a command's words somewhere, as `npm run test` has `npm test`'s."""
    has_options = _has_options(run, named) or {*named.arguments} <= {*run.arguments}
    return {*named.operands} <= {*run.operands} and has_options and _does_something(run, named)


def is_stopped(guard: Guard, run: Run, texts: Iterable[str] = ()) -> bool:
    """Whether a run is of the guard's command. `texts` are those of files that it is given.

    A program that is named alone may run through `uv run` or `npx`, as "never bare python" wants.
    """
    try:
        named = named_command(guard)
    except SoulError:
        return False
    if not is_run_of(named, run) or (run.is_through_runner and not named.arguments):
        return False
    if any(_has_argument(run, argument) for argument in guard.unless):
        return False
    wanted = guard.containing.casefold()
    return not wanted or wanted in " ".join([*run.arguments, *run.input, *texts]).casefold()


def stops_command(guard: Guard, script: str) -> bool:
    return any(is_stopped(guard, run) for run in past_runs(script))


def stops_write(guard: Guard, file: PurePath, top: PurePath, home: Path) -> bool:
    is_gits_own = ".git" in file.parts and ".git" not in guard.write  # such as index.lock
    is_excepted = is_gits_own or is_among(file, guard.unless, top, home)
    return is_among(file, [guard.write], top, home) and not is_excepted


def is_among(file: PurePath, globs: Iterable[str], top: PurePath, home: Path) -> bool:
    """Whether one of the globs matches a file, read as in a .gitignore at `top`."""
    # Web frameworks put brackets into the names of files.
    patterns = {one for glob in map(_plain, globs) for one in (glob, glob.replace("[", "[[]"))}
    return any(_is_named(pattern, file, top, home) for pattern in patterns)


def files_below(guard: Guard, folder: Path, top: Path, home: Path) -> list[Path]:
    """Find a guarded file in a folder that is about to go. A bare name holds no folder back."""
    glob = guard.write.strip().rstrip("/")
    start, pattern = (home, glob[2:]) if glob.startswith("~/") else (top, glob.lstrip("/"))
    fixed = start / re.split(r"[^/]*[*?\[{]", pattern.removeprefix("./"))[0]
    if "/" not in glob or not (fixed.is_relative_to(folder) and exists(fixed)):
        return []
    below = (path for path in (fixed, *fixed.glob("*")) if stops_write(guard, path, top, home))
    return [path for path in [next(below, None)] if path]


def adds_text(guard: Guard, new: str, old: str) -> bool:
    return new.count(guard.adding) > old.count(guard.adding)


def place_of(file: Path, projects: Projects, session: Path) -> tuple[Path, Path]:
    """The project that a file belongs to, and the top of the checkout that it is in."""
    folder = real_path(file.parent)
    root = projects.around(folder).path
    if root == folder and folder.is_relative_to(session) and not exists(root / ".git"):
        root = session  # no repository says where the project begins
    return root, checkout_of(folder, root)


def holds_in(guard: Guard, roots: Sequence[Path], projects: Projects) -> bool:
    """Whether a guard is for one of these projects, the first of which has no exception."""
    if guard.except_in and not {*guard.except_in}.isdisjoint(projects.keys_of(roots[0])):
        return False
    return not guard.project or any(guard.project in projects.keys_of(root) for root in roots)


def sure_parts(guard: Guard) -> list[list[str]]:
    """Text that every call that it stops must have: all the pieces of at least one list.

    A piece begins or ends with a space where a word does.
    """
    if guard.write:
        return glob_parts(guard.write)
    try:
        named = named_command(guard)
    except SoulError:
        return []
    texts = [guard.containing.split()]
    texts += ([f" {option}"] for option in named.facts.text_file if guard.containing)
    return [command_parts(named) + text for text in texts]


def command_parts(named: Run) -> list[str]:
    respelt = programs.PROGRAMS.get(named.program, named.facts).same.values()
    return [f" {word} " for word in (named.program, *named.operands) if word not in respelt]


def glob_parts(glob: str) -> list[list[str]]:
    return [re.split(WILDCARD, f" {one} ") for one in expand_braces(_plain(glob)) or [""]]


def _does_something(run: Run, named: Run) -> bool:
    """Whether a run is of that program, as pip3 is of pip, and not a harmless one."""
    name = rf"{re.escape(named.program)}(?:[\d.]*\d)?"
    return bool(re.fullmatch(name, run.program)) and not _is_harmless(run, named)


def _has_options(run: Run, named: Run) -> bool:
    return all(
        option in run.options and {*values} <= {*run.options[option]}
        for option, values in named.options.items()
    )


def _has_argument(run: Run, argument: str) -> bool:
    """Whether a run has these words, in any spelling of an option. A word may be a glob."""
    first = [run.first_word] if run.first_word else []
    wanted = Run([run.program, *first, *argument.removeprefix(f"{run.first_word} ").split()])
    words = wanted.operands[len(first) :] or ([] if wanted.options else [argument])
    given = [*map(normpath, (*run.operands, *run.values(*run.options)))]
    has_words = all(any(fnmatchcase(one, normpath(word)) for one in given) for word in words)
    return argument in run.arguments or (has_words and _has_options(run, wanted))


def _is_harmless(run: Run, named: Run) -> bool:
    """Whether a run only lists, explains or rehearses, and the guard does not name just that."""
    if run.facts.role in STARTERS and not named.operands:
        run = Run([run.program, *run.arguments[: len(run.arguments) - len(run.rest)]])
    if run.is_idle:
        return not named.is_idle
    if len(named.operands) != 1:
        return False
    facts, operands = run.facts, run.operands[1:]
    if programs.LISTS_ALONE in facts.traits and len(operands) <= (
        programs.AFTER_ONE in facts.traits
    ):
        return not named.options and {*run.options} <= {*facts.listing}
    return any(word in facts.listing for word in operands[:1])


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


def _not_a_command(text: str) -> SoulError:
    return SoulError(
        "“{command}” is not one command. Name a program and its first words, such as git push.",
        command=text,
    )


def _plain(glob: str) -> str:
    slashed = re.sub(r"\\(?=[][])", "", glob.strip()).replace("\\", "/")
    return slashed.rstrip("/").casefold()


def _folded(path: PurePath) -> Path:
    # macOS and Windows do not mind the case.
    return Path(path.as_posix().casefold())
