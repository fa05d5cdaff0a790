"""Which programs a script starts, behind `sudo`, `bash -c` and the like, and with what."""

# ruff: noqa: PTH118 - pathlib is too costly for the tool hook's quick path

import os
import re
from collections.abc import Iterator, Sequence

from soul.model.guards import programs
from soul.model.guards.programs import PROGRAMS, UNKNOWN
from soul.model.guards.shell import Command, UnreadableError, commands_in

KEYWORDS = {"!", "{", "do", "elif", "else", "export", "if", "then", "until", "while"}
ASSIGNMENT = r"(?s)([A-Za-z_]\w*)\+?=(.*)"
VARIABLE = r"\$(?:(\w+)|\{(\w+)\})"
ENDINGS = (".exe", ".cmd", ".bat", ".ps1")
LONGEST_CLUSTER = 3  # of a program that is not in the table: -rf is two options, -delete is one
DEEPEST = 8  # shells within shells
LONGEST_VALUE = 1000  # of a variable that is followed


class Run:
    """One start of a program, with its options in their usual spelling."""

    def __init__(self, words: Sequence[str], folder: str | None = "") -> None:
        first = next((at for at, word in enumerate(words) if not _is_preamble(word)), len(words))
        name, *self.arguments = words[first:] or [""]
        name = name.replace("\\", "/").rpartition("/")[2].casefold().partition("@")[0]
        self.program = name[:-4] if name.endswith(ENDINGS) else name
        self.folder = folder  # from where the script starts; None if only running it would tell
        self.input: Sequence[str] = ()  # the texts that it is given
        self.redirections: Sequence[tuple[str, str]] = ()
        self.is_piped = False
        self.is_through_runner = False
        self.options: dict[str, list[str]] = {}  # with their values
        self.operands: list[str] = []
        self.rest: list[str] = []  # the arguments from the first operand on, less its first word
        self.facts = PROGRAMS.get(self.program.rstrip("0123456789."), UNKNOWN)
        self.first_word = ""  # where that has facts of its own, as `git push` has
        self._same = self.facts.same
        self._parse()
        for name in self.values(*self.facts.folder):
            self.folder = _within(self.folder, name)

    @property
    def is_idle(self) -> bool:
        """Whether it only shows its help, or what it would do."""
        is_dry = {*self.options.get("--dry-run", ["none"])}.isdisjoint(("none", "false"))
        return is_dry or any(option in self.options for option in ("--help", *self.facts.idle))

    @property
    def text(self) -> str:
        """What it would print, as far as the script shows."""
        return "\n".join(self.arguments if self.facts.role == programs.PRINTS else self.input)

    def values(self, *options: str) -> list[str]:
        return [value for option in options for value in self.options.get(option, ())]

    def _parse(self) -> None:
        words, has_options = iter(enumerate(self.arguments)), True
        for at, word in words:
            if has_options and word == "--":
                has_options = False
            elif has_options and word.startswith("-") and word != "-":
                for option, value in self._options_in(word):
                    if value is None and option in self.facts.values:
                        value = next(words, (0, ""))[1]
                    for usual in option.split():
                        self.options.setdefault(usual, []).extend([value] if value else [])
            else:
                self._add_operand(word, at)

    def _options_in(self, word: str) -> Iterator[tuple[str, str | None]]:
        """Yield the options in a word, each with the value that the word gives it."""
        facts, (name, equals, value) = self.facts, word.partition("=")
        is_long = facts is UNKNOWN and not (name[1:].isalpha() and len(name) <= LONGEST_CLUSTER + 1)
        if is_long or word.startswith("--") or programs.ONE_DASH in facts.traits:
            yield self._same.get(name, name), value if equals else None
            return
        for after, letter in enumerate(word[1:], 2):
            option = self._same.get(f"-{letter}", f"-{letter}")
            if option in facts.values or option in facts.attached:
                yield option, word[after:] or None
                return
            yield option, None

    def _add_operand(self, word: str, at: int) -> None:
        if not self.operands:
            word = self._same.get(word, word)
            if facts := PROGRAMS.get(f"{self.program} {word}"):
                for name in self.values(*self.facts.folder):
                    self.folder = _within(self.folder, name)
                self.options = {o: v for o, v in self.options.items() if o not in self.facts.folder}
                self.facts, self.first_word, self._same = facts, word, self._same | facts.same
                self.operands.append(word)
                return
        if programs.REFSPECS in self.facts.traits and len(self.operands) > 1:
            signs = {"+": "--force", ":": "--delete"}
            self.options |= {signs[word[0]]: []} if word[:1] in signs else {}
            word = word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
        if word:
            self.operands.append(word)
            self.rest = self.rest or self.arguments[at:]


class _Shell:
    """The folder and the variables of a shell, as far as its script tells them."""

    def __init__(self, folder: str | None, variables: dict[str, str]) -> None:
        self.folder = folder
        self.variables = variables
        self._earlier = [folder]

    def expand(self, word: str) -> str:
        if "$" not in word:
            return word
        word = word.replace("$(pwd)", "$PWD")
        return re.sub(VARIABLE, lambda name: self.variables.get(name[1] or name[2], name[0]), word)

    def follow(self, words: Sequence[str], run: Run) -> None:
        if not run.program:
            assignments = filter(None, (re.match(ASSIGNMENT, word) for word in words))
            self.variables |= {one[1]: one[2] for one in assignments if len(one[2]) < LONGEST_VALUE}
        elif run.program == "for" and len(run.arguments) == 3:  # over one word, such as a glob
            self.variables[run.arguments[0]] = run.arguments[2]
        elif run.program == "popd" or (run.program == "cd" and run.operands == ["-"]):
            self.folder = self._earlier.pop() if self._earlier else None
        elif run.facts.role == programs.CHANGES_FOLDER:
            self._earlier.append(self.folder)
            # What was a path from here is one no longer.
            self.variables = {k: v for k, v in self.variables.items() if k == "PWD" or v[:1] != "."}
            self.folder = _within(self.folder, next(iter(run.operands), "~"))


def runs_in(script: str) -> list[Run]:
    """List each program that a script runs, wrappers too. What cannot be parsed gives none."""
    return list(_runs_in(script, "", False, 0))


def past_runs(script: str) -> list[Run]:
    """List those of a stored command, which is read as far as it goes if it has been cut."""
    return list(_runs_in(script, "", "…" in script, 0))


def _runs_in(script: str, folder: str | None, may_be_cut: bool, depth: int) -> Iterator[Run]:
    try:
        commands = commands_in(script) if depth < DEEPEST else []
    except UnreadableError as error:
        commands = error.commands if may_be_cut else []
    shells: dict[tuple[int, ...], _Shell] = {(): _Shell(folder, {"HOME": "~", "PWD": "."})}
    printed: dict[Command | str | None, str] = {}  # by a command, or into a file
    for command in commands:
        shell = _shell_of(command.subshells, shells)
        words = [*map(shell.expand, command.words)]
        for run in _layers(Run(words, shell.folder)):
            run.redirections = [(how, shell.expand(name)) for how, name in command.redirections]
            read = (name for how, name in run.redirections if how == "<")
            sources = (command.piped_from, *read, *run.values(*run.facts.text_file))
            run.input = [*command.input, *filter(None, map(printed.get, sources))]
            run.is_piped = command.piped_from is not None
            yield run
            for inner in _scripts_of(run):
                yield from _runs_in(inner, run.folder, may_be_cut, depth + 1)
        printed[command] = run.text if run.program in ("cat", "tee", "echo", "printf") else ""
        for name in (name for how, name in run.redirections if how != "<"):
            printed[name] = printed.get(name, "") + printed[command]
        shell.follow(words, run)


def _shell_of(subshells: tuple[int, ...], shells: dict[tuple[int, ...], _Shell]) -> _Shell:
    if subshells not in shells:
        outer = _shell_of(subshells[:-1], shells)
        shells[subshells] = _Shell(outer.folder, dict(outer.variables))
    return shells[subshells]


def _layers(run: Run) -> Iterator[Run]:
    """Yield a run, and then those that it starts by its arguments."""
    for _ in range(DEEPEST):
        yield run
        if not (words := _started_by(run)):
            return
        is_through_runner = run.is_through_runner or run.facts.role == programs.RUNNER
        run = Run(words, run.folder)
        run.is_through_runner = is_through_runner


def _started_by(run: Run) -> Sequence[str]:
    role, rest, arguments = run.facts.role, run.rest, run.arguments
    own_options = arguments[: len(arguments) - len(rest)]
    if run.program == "find":
        after = arguments[arguments.index("-exec") + 1 :] if "-exec" in arguments else []
        return after[: next((at for at, word in enumerate(after) if word in (";", "+")), None)]
    if role == programs.WRAPPER and {*run.facts.idle}.isdisjoint(own_options):
        return rest[programs.AFTER_ONE in run.facts.traits :]
    if role == programs.RUNNER:
        return () if rest and run.facts.same.get(rest[0], rest[0]) in run.facts.own else rest
    if role == programs.SHELL:
        return () if _scripts_of(run) else rest
    return rest if role == programs.INTERPRETER and own_options[-1:] == ["-m"] else ()


def _scripts_of(run: Run) -> Sequence[str]:
    role, arguments = run.facts.role, run.arguments
    if role == programs.SHELL:
        if any("c" in word for word in arguments[: -len(run.rest)] if not word.startswith("--")):
            return run.rest[:1]
        return () if run.rest else run.input
    for at, word in enumerate(arguments if role == programs.WINDOWS_SHELL else ()):
        if word.casefold() in ("/c", "-c", "-command"):
            return [" ".join(arguments[at + 1 :])]
    return [" ".join(arguments)] if role == programs.EVALUATOR else ()


def _is_preamble(word: str) -> bool:
    return word in KEYWORDS or ("=" in word and bool(re.match(ASSIGNMENT, word)))


def _within(folder: str | None, name: str) -> str | None:
    if "$" in name or "`" in name:
        return None
    if name.startswith(("~", "/")):
        return name
    return None if folder is None else os.path.join(folder, name)
