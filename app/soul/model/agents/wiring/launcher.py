"""Starts Soul from settings that may be synced to another machine, or outlive it."""

import os
import shutil
from collections.abc import Sequence

from soul.model.agents.formats.command_line import SHELL, WINDOWS, without_launcher
from soul.model.base.locations import Locations

USUAL_FOLDER = "~/.local/bin"  # of pipx and uv, which an agent's PATH often lacks
# It stands in the settings, since nothing else is sure to travel with them. Agents put their own
# values for `$PATH`, `$PWD` and `${...}` there, and fish reads a backslash, so it has none of them.
SCRIPT = "; ".join(
    (
        'run() { [ -x "$1" ] || return; [ "$2" = mcp ] && exec "$@"; "$@" 2>/dev/null && exit; }',
        'run "$0" "$@"',
        '[ "$1" = -P ] && shift 3',
        # The project is the outermost repository below the home folder, or else this folder.
        'below() { [ -d "$at" ] && ! [ "$at" -ef / ] && ! [ "$at" -ef ~ ]; }',
        "top=. at=.",
        'while below; do [ -e "$at/.git" ] && top=$at; at=$at/..; done',
        # Any other Soul will do, unless the project has brought it.
        "IFS=:; set -f",
        f"for bin in $(command -p printenv PATH 2>/dev/null) {USUAL_FOLDER}",
        "do case $bin in /*) at=$bin",
        'while below && ! [ "$at" -ef "$top" ]; do at=$at/..; done',
        'below || run "$bin/soul" "$@"; esac; done',
        "exit 0",
    )
)


def with_launcher(program: Sequence[str]) -> list[str]:
    """Windows has no shell that every agent can be relied on to find."""
    return [*program] if WINDOWS else [*SHELL, SCRIPT, *program]


def can_run(program: Sequence[str], locations: Locations) -> bool:
    first = without_launcher(program)[0]
    if os.path.isfile(first) and os.access(first, os.X_OK):
        return True
    folders = locations.environment.get("PATH", "").split(os.pathsep)
    searched = [*filter(os.path.isabs, folders), str(locations.expand(USUAL_FOLDER))]
    return first != program[0] and bool(shutil.which("soul", path=os.pathsep.join(searched)))
