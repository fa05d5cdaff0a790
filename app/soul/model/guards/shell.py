"""Reads a shell script far enough to know which commands it would run.

`shlex` knows no substitutions or here-documents, and the parsers that do are GPL or compiled.
"""

import re

BLANKS = re.compile(r"(?:[ \t\r]|\\\r?\n)*(?:#[^\n]*)?")
REDIRECTION = re.compile(r"\d*(<<<|<<-?|&>>?|[<>]&|>[>|]|<>|[<>](?!\())")
SEPARATOR = re.compile(r";;&?|;&|\|[|&]?|[;&\n]")
FILE_REDIRECTIONS = {"<": "<", ">": ">", ">|": ">", "&>": ">", ">>": ">>", "&>>": ">>"}
HERE_STRING = r"""(?s)@(['"])\r?\n(.*?)\r?\n\1@"""  # PowerShell's
PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"`$\\]+""")
PLAIN_IN_QUOTES = re.compile(r"""[^"`$\\]+""")
QUOTED = {
    "'": r"'([^']*)'",
    "$'": r"(?s)\$'((?:[^'\\]|\\.)*)'",
    "`": r"(?s)`((?:[^`\\]|\\.)*)`",
    "${": r"(\$\{[^}]*\})",
}


class Command:
    def __init__(self, subshells: tuple[int, ...], piped_from: "Command | None") -> None:
        self.subshells = subshells  # that it is in, the outermost first
        self.piped_from = piped_from
        self.words: list[str] = []  # without their quotes; a substitution stands as it was written
        self.input: list[str] = []  # here-documents and here-strings
        self.redirections: list[tuple[str, str]] = []  # `<`, `>` or `>>`, and the file


class UnreadableError(ValueError):
    """A script that cannot be parsed, with the commands that were found up to there."""

    def __init__(self, commands: list[Command]) -> None:
        super().__init__("not a whole shell script")
        self.commands = commands


def commands_in(script: str) -> list[Command]:
    """Parse a script's commands, inside substitutions too. Raises `UnreadableError`."""
    reader = _Reader(script)
    try:
        reader.read_list(is_nested=False)
    except RecursionError:
        raise UnreadableError([]) from None
    return reader.commands


class _Reader:
    def __init__(self, script: str) -> None:
        self._script = script
        self._at = 0
        self._subshells: tuple[int, ...] = ()  # by where they begin
        self._begun: list[Command] = []
        self._documents: list[tuple[str, Command]] = []  # awaited, by their delimiters

    @property
    def commands(self) -> list[Command]:
        return [command for command in self._begun if command.words or command.redirections]

    def read_list(self, *, is_nested: bool) -> None:
        command, is_pattern = self._begin(), False
        while self._take(BLANKS) and self._at < len(self._script):
            if self._redirect(command):
                continue
            if separator := self._take(SEPARATOR):
                if is_pattern:
                    command.words.clear()
                self._read_documents(separator[0])
                is_pipe = separator[0] in ("|", "|&")
                command = self._begin(command if is_pipe else None)
                is_pattern = is_pattern or separator[0].startswith((";;", ";&"))
            elif self._skip(")"):
                if not is_pattern:
                    return self._require(is_nested)
                command.words.clear()
                is_pattern = False
            elif self._script.startswith("((", self._at):
                self._brackets()
            elif self._skip("("):
                if not is_pattern:
                    self._read_subshell()
                    command = self._begin()
            else:
                command.words.append(self._word())
                is_case = command.words[-1] == "in" and command.words[-3:-2] == ["case"]
                is_pattern = is_case or (is_pattern and command.words != ["esac"])
        return self._require(not is_nested)

    def _read_subshell(self) -> None:
        self._subshells += (self._at,)
        self.read_list(is_nested=True)
        self._subshells = self._subshells[:-1]

    def _begin(self, piped_from: Command | None = None) -> Command:
        self._begun.append(Command(self._subshells, piped_from))
        return self._begun[-1]

    def _redirect(self, command: Command) -> bool:
        if redirection := self._take(REDIRECTION):
            self._take(BLANKS)
            target = self._word()
            if redirection[1] == "<<<":
                command.input.append(target)
            elif redirection[1].startswith("<<"):
                self._documents.append((target, command))
            elif redirection[1] in FILE_REDIRECTIONS:
                command.redirections.append((FILE_REDIRECTIONS[redirection[1]], target))
        return bool(redirection)

    def _read_documents(self, separator: str) -> None:
        while self._documents and separator == "\n":
            delimiter, command = self._documents.pop(0)
            last_line = re.compile(rf"(?m)^\t*{re.escape(delimiter)}(?:\r?$|(?=\)))|\Z")
            end = last_line.search(self._script, self._at)
            assert end
            command.input.append(self._script[self._at : end.start()])
            self._at = end.end()

    def _word(self) -> str:
        start, parts = self._at, list[str]()
        while (part := self._part(parts)) is not None:
            parts.append(part)
        self._require(self._at > start)
        return "".join(parts)

    def _part(self, before: list[str]) -> str | None:
        if self._script.startswith("@", self._at) and (text := self._take(re.compile(HERE_STRING))):
            return text[2]
        if plain := self._take(PLAIN):
            is_array = plain[0].endswith("=") and self._script.startswith("(", self._at)
            return plain[0] + (self._brackets() if is_array else "")
        if self._skip("\\"):
            escaped = self._next_character()
            is_windows_path = bool(before) and escaped.isalnum()
            return "" if escaped == "\n" else "\\" * is_windows_path + escaped
        if self._skip('"'):
            return self._double_quoted()
        for opening in ("'", "$'"):
            if self._script.startswith(opening, self._at):
                return self._quoted(opening)
        return self._expansion("$(", "<(", ">(")

    def _double_quoted(self) -> str:
        parts = []
        while not self._skip('"'):
            self._require(self._at < len(self._script))
            if plain := self._take(PLAIN_IN_QUOTES):
                parts.append(plain[0])
            elif self._skip("\\"):
                escaped = self._next_character()
                parts.append(escaped if escaped in '"`$\\' else f"\\{escaped}")
            else:
                parts.append(self._expansion("$(") or "")
        return "".join(parts)

    def _expansion(self, *openings: str) -> str | None:
        start = self._at
        if self._script.startswith("$((", start):
            self._brackets()
        elif any(map(self._skip, openings)):
            self._read_subshell()
        elif self._script.startswith("`", start):
            self._begun += commands_in(self._quoted("`").replace("\\`", "`"))
        elif self._script.startswith("${", start):
            self._quoted("${")
        elif not self._skip("$"):
            return None
        return self._script[start : self._at]

    def _quoted(self, opening: str) -> str:
        found = self._take(re.compile(QUOTED[opening]))
        if found is None:
            raise UnreadableError(self.commands)
        return found[1]

    def _brackets(self) -> str:
        start, depth = self._at, 0
        for bracket in re.compile(r"[()]").finditer(self._script, start):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                self._at = bracket.end()
                return self._script[start : self._at]
        raise UnreadableError(self.commands)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._script, self._at):
            self._at = found.end()
        return found

    def _skip(self, text: str) -> bool:
        is_there = self._script.startswith(text, self._at)
        self._at += len(text) * is_there
        return is_there

    def _next_character(self) -> str:
        character = self._script[self._at : self._at + 1]
        self._at += len(character)
        return character

    def _require(self, condition: bool) -> None:
        if not condition:
            raise UnreadableError(self.commands)
