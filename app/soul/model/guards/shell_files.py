"""Which files a shell script reads and writes. The hook and history both use this."""

# ruff: noqa: PTH117, PTH118, PTH119, PTH207 - pathlib is too costly here

import os
import re
from collections.abc import Iterable, Iterator

from soul.model.base.tool_requests import FileUse
from soul.model.guards import programs
from soul.model.guards.runs import Run, past_runs

SUBSTITUTION = r"(?s)(?<![a-zA-Z\\])s([/|#,:@!])((?:\\.|(?!\1).)*+)\1((?:\\.|(?!\1).)*+)\1"
INSERTION = r"(?s)^\s*(?:\d+|\$|/(?:\\.|[^/])*+/)?\s*[aic](?:\\|\s)(.*)"
BRACES = r"(?s)([^{]*)\{([^{}]*,[^{}]*)\}(.*)"
MOST_MATCHES = 1000  # of one wildcard


def files_used(runs: Iterable[Run], start: str, home: str) -> Iterator[FileUse]:
    """Yield the files that the runs name, when the script starts in `start`.

    What they write or remove is sure. Any other operand may be a file that they read.
    """
    for run in runs:
        folder = folder_of(run, start, home)
        for use in _uses(run, folder or start):
            name = _from_home(use.path, home)
            is_known = (folder or os.path.isabs(name)) and not name.startswith(("$", "{}"))
            if is_known and not name.startswith("/dev/") and "\0" not in name:
                use.path = os.path.normpath(os.path.join(folder or "", name))
                yield use


def on_disk(uses: Iterable[FileUse]) -> Iterator[FileUse]:
    """Expand wildcards as the shell is about to, and drop the operands that name no file."""
    for use in uses:
        found = []
        if "*" in use.path or "?" in use.path:
            import glob  # noqa: PLC0415 - seldom needed

            matches = zip(range(MOST_MATCHES), glob.iglob(use.path), strict=False)
            found = [path for _, path in matches]
        for path in found or [use.path]:
            if use.is_write or os.path.isfile(path):
                yield use.at(path)


def files_written_by(script: str, start: str, home: str) -> list[FileUse]:
    """List what a command from history wrote or removed."""
    uses = files_used(past_runs(script), start, home)
    return [use for use in uses if use.is_write]


def may_write(script: str, name: str) -> bool:
    """Whether a script runs code of its own that names a file, and may do anything with it."""
    runs = past_runs(script) if name in script else ()
    return any(r.facts.role == programs.INTERPRETER or r.program in ("bun", "perl") for r in runs)


def folder_of(run: Run, start: str, home: str) -> str | None:
    if run.folder is None or "\0" in run.folder:
        return None
    return os.path.normpath(os.path.join(start, _from_home(run.folder, home)))


def _uses(run: Run, folder: str) -> Iterator[FileUse]:
    for how, name in run.redirections:
        yield FileUse(name) if how == "<" else _write(name, run, is_whole=how == ">")
    operands = [name for word in run.operands[bool(run.first_word) :] for name in _spread(word)]
    role = run.facts.role
    if role in (programs.PRINTS, programs.CHANGES_FOLDER):
        return
    yield from map(FileUse, operands)
    if not (run.is_idle or run.is_through_runner):
        yield from (FileUse(name, "", None) for name in run.values(*run.facts.output))
        yield from _writes(run, operands, folder)


def _writes(run: Run, operands: list[str], folder: str) -> Iterator[FileUse]:
    options = run.options
    is_index_only = "--cached" in options or ("--staged" in options and "--worktree" not in options)
    match run.facts.role:
        case programs.OVERWRITES | programs.APPENDS:
            is_whole = run.facts.role == programs.OVERWRITES and "--append" not in options
            yield from (_write(name, run, is_whole=is_whole) for name in operands)
        case programs.REMOVES if not is_index_only:
            yield from (FileUse(name, "", None, removes=True) for name in operands)
        case programs.RESTORES if not is_index_only:
            files = (name for name in operands if os.path.exists(os.path.join(folder, name)))
            yield from (FileUse(name, "", None) for name in files)
        case programs.COPIES | programs.MOVES:
            yield from _moved(run, operands, folder)
        case programs.EDITS if "-i" in options:
            has_script = "-e" in options or "-f" in options
            new, old = _changes("\n".join(run.values("-e") if has_script else operands[:1]))
            yield from (FileUse(name, new, old) for name in operands[not has_script :])


def _write(name: str, run: Run, *, is_whole: bool) -> FileUse:
    is_passed_on = run.facts.role in (programs.PRINTS, programs.OVERWRITES) or run.program == "cat"
    return FileUse(name, run.text if is_passed_on else "", None if is_whole else "")


def _moved(run: Run, operands: list[str], folder: str) -> list[FileUse]:
    """List the files that a copy or a move makes, and those that a move takes away."""
    *sources, target = [*operands, *run.values("-t")] or [""]
    is_folder = len(sources) > 1 or "-t" in run.options or target.endswith("/")
    if is_folder or os.path.isdir(os.path.join(folder, target)):
        made = [os.path.join(target, os.path.basename(name.rstrip("/"))) for name in sources]
    else:
        made = [target] * len(sources)
    gone = sources if run.facts.role == programs.MOVES else []
    return [FileUse(name, "", None, removes=name in gone) for name in (*made, *gone)]


def _spread(word: str) -> list[str]:
    braces = re.fullmatch(BRACES, word) if "{" in word else None
    return [braces[1] + one + braces[3] for one in braces[2].split(",")] if braces else [word]


def _changes(script: str) -> tuple[str, str]:
    """The text that a script of sed's or Perl's puts in, and the text that it takes out."""
    pairs = [(found[3], found[2]) for found in re.finditer(SUBSTITUTION, script)]
    pairs = pairs or [(text, "") for text in re.findall(INSERTION, script)]
    new, old = ("\n".join(pair[side] for pair in pairs) for side in (0, 1))
    return re.sub(r"\\(\W)", r"\1", new), re.sub(r"\\(\W)", r"\1", old)


def _from_home(name: str, home: str) -> str:
    return home + name[1:] if name == "~" or name.startswith("~/") else name
