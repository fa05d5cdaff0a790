"""Which programs a script starts, behind `sudo`, `env`, `bash -c` and the like."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from soul.model.guards.shell import UnreadableError, commands_in

KEYWORDS = {"!", "{", "do", "elif", "else", "if", "then", "until", "while"}
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
SHELLS = {"bash", "dash", "fish", "ksh", "sh", "zsh"}
WINDOWS_SHELLS = {"cmd", "powershell", "pwsh"}
WRAPPERS = {
    *("builtin", "command", "corepack", "doas", "env", "exec", "nice", "nohup", "setsid"),
    *("stdbuf", "sudo", "time", "timeout", "watch", "xargs"),
}
# These run a program of the project's, and are often how a rule wants it to be run.
RUNNERS = {
    *("bunx", "npx", "pnpx", "uvx", "bundle exec", "npm exec", "pipenv run", "pnpm dlx"),
    *("pnpm exec", "poetry run", "uv run", "yarn dlx"),
}
# Options that come before the first word, and take the next one as their value.
OPTIONS_WITH_VALUES = {
    "aws": "--endpoint-url --output --profile --region",
    "cargo": "-C -Z --color --config",
    "doas": "-u",
    "docker": "-H -c -f -p --config --context --env-file --file --host --profile --project-name",
    "env": "-C -u --chdir --unset",
    "gh": "-R --repo",
    "git": "-C -c --git-dir --namespace --work-tree",
    "go": "-C",
    "kubectl": "-n --context --kubeconfig --namespace",
    "make": "-C -f --directory --file",
    "nice": "-n",
    "npm": "-C -w --prefix --workspace",
    "pnpm": "-C -F --dir --filter",
    "sudo": "-C -D -g -h -p -u --chdir --group --user",
    "timeout": "-k -s --kill-after --signal",
    "uv": "-p --directory --extra --group --project --python --with",
    "watch": "-n --interval",
    "xargs": "-I -L -P -a -d -n -s",
    "yarn": "--cwd",
}
DEEPEST = 8  # shells within shells


class Run(NamedTuple):
    program: str  # in lower case, without its folder or a Windows ending
    arguments: Sequence[str]
    input: Sequence[str] = ()
    is_through_runner: bool = False
    output: Sequence[str] = ()  # the files that it is redirected to

    @classmethod
    def of(cls, words: Sequence[str], input: Sequence[str] = ()) -> "Run | None":
        """Make a run from a command's words, less the keywords and variables before them."""
        for at, word in enumerate(words):
            if word not in KEYWORDS and not ASSIGNMENT.match(word):
                name = re.split(r"[/\\]", word)[-1].casefold()
                return cls(re.sub(r"\.(?:exe|cmd|bat|ps1)$|@.*", "", name), words[at + 1 :], input)
        return None

    def operand_places(self) -> list[int]:
        """The positions of the arguments that are neither options nor their values."""
        takes_value, places = OPTIONS_WITH_VALUES.get(self.program, "").split(), []
        numbered = enumerate(self.arguments)
        for place, word in numbered:
            if word in takes_value:
                next(numbered, None)
            elif not word.startswith("-"):
                places.append(place)
        return places


def runs_in(script: str, *, may_be_cut: bool = False, depth: int = 0) -> Iterator[Run]:
    """Yield each program that a script runs, wrappers too. Unreadable parts give none."""
    try:
        commands = commands_in(script) if depth < DEEPEST else []
    except UnreadableError as error:
        commands = error.commands if may_be_cut else []
    for words, input, output in commands:
        for run in _layers(words, input):
            yield run._replace(output=output)
            for inner in _scripts_of(run):
                yield from runs_in(inner, may_be_cut=may_be_cut, depth=depth + 1)


def _layers(words: Sequence[str], input: Sequence[str]) -> Iterator[Run]:
    is_through_runner = False
    for _ in range(DEEPEST):
        if (run := Run.of(words, input)) is None:
            return
        yield run._replace(is_through_runner=is_through_runner)
        inner = _run_by_runner(run)
        is_through_runner = is_through_runner or bool(inner)
        words = inner or _started_by(run)


def _run_by_runner(run: Run) -> Sequence[str]:
    places = run.operand_places()
    if places and f"{run.program} {run.arguments[places[0]]}" in RUNNERS:
        places = places[1:]
    elif run.program not in RUNNERS:
        return ()
    return run.arguments[places[0] :] if places else ()


def _started_by(run: Run) -> Sequence[str]:
    program, arguments = run.program, run.arguments
    if re.fullmatch(r"py|python[\d.]*", program):
        flags = [*takewhile(lambda word: word.startswith("-"), arguments)]
        return arguments[len(flags) :] if flags[-1:] == ["-m"] else ()
    if program == "find":
        return next((arguments[at + 1 :] for at, w in enumerate(arguments) if w == "-exec"), ())
    if program in SHELLS and not _scripts_of(run):
        return [arguments[place] for place in run.operand_places()]
    if program not in WRAPPERS or (program == "command" and {"-v", "-V"} & {*arguments[:1]}):
        return ()
    places = run.operand_places()[program == "timeout" :]  # which takes a duration first
    return arguments[places[0] :] if places else ()


def _scripts_of(run: Run) -> Sequence[str]:
    program, arguments = run.program, run.arguments
    if program == "eval":
        return [" ".join(arguments)]
    for at, word in enumerate(arguments if program in SHELLS | WINDOWS_SHELLS else ()):
        if program in WINDOWS_SHELLS and word.casefold() in ("/c", "-c", "-command"):
            return [" ".join(arguments[at + 1 :])]
        if program in SHELLS and re.fullmatch(r"-[a-z]*c[a-z]*", word):
            return [word for word in arguments[at + 1 :] if not word.startswith("-")][:1]
    return run.input if program in SHELLS and not run.operand_places() else ()
