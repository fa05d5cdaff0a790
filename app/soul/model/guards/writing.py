"""Which files a shell script writes."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from soul.model.guards.programs import Run, runs_in

WRITE_ALL_OPERANDS = {"mv", "rm", "tee", "truncate", "set-content", "add-content", "out-file"}
WRITE_LAST_OPERAND = {"cp", "install", "rsync"}
IN_PLACE = re.compile(r"-[a-zA-Z0]*i.*|--in-place.*")
INTERPRETER = re.compile(r"py|python[\d.]*|node|deno|bun|ruby|perl|php|awk|ed|patch")


def files_written_by(script: str, folder: Path, home: Path) -> Iterator[Path]:
    """Yield the files that a script surely writes or deletes, when started in `folder`."""
    for run in runs_in(script, may_be_cut=True):
        operands = [run.arguments[place] for place in run.operand_places()]
        if run.program == "cd" and operands:
            folder = _resolved(operands[0], folder, home)
        for name in (*run.output, *_written_operands(run, operands)):
            yield _resolved(name, folder, home)


def may_write(script: str, name: str) -> bool:
    """Whether a script runs code of its own that names a file, and may do anything with it."""
    runs = runs_in(script, may_be_cut=True)
    return name in script and any(INTERPRETER.fullmatch(run.program) for run in runs)


def _written_operands(run: Run, operands: Sequence[str]) -> Sequence[str]:
    if run.program in ("sed", "perl"):
        return operands if any(map(IN_PLACE.fullmatch, run.arguments)) else ()
    if run.program == "git":
        return operands[1:] if operands[:1] in (["checkout"], ["restore"], ["rm"], ["mv"]) else ()
    if run.program in WRITE_LAST_OPERAND:
        return operands[-1:]
    return operands if run.program in WRITE_ALL_OPERANDS else ()


def _resolved(name: str, folder: Path, home: Path) -> Path:
    name = re.sub(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)", lambda _: str(home), name)
    return Path(os.path.normpath(folder / name))
