"""Package scripts and Make targets that a memory file names and the project does not define."""

import json
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from soul.model.base.messages import Message
from soul.model.base.paths import exists
from soul.model.memory.checks.mentions import Mention, is_asserted
from soul.model.memory.checks.problems import Problem, line_fix
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.tree import Tree

COMMAND = re.compile(
    r"(?:^|&&|;) *(?:\$ +)?(?:\w+=\S* +)*(?P<tool>npm|pnpm|yarn|bun|make) +(?:-j\d* +)?"
    r"(?P<run>run(?:-script)? +)?(?P<name>\w[\w:.-]*)(?=$|[\s;])(?P<rest>[^&;#]*)"
)
ELSEWHERE = re.compile(r" (?:-[wCfrF]|--(?:workspaces?|filter|prefix|dir|cwd|file|if-present))\b")
PLACEHOLDERS = ("script", "script-name", "command", "target", "task", "name", "foo", "xxx", "x")
# `pnpm NAME` may also be a built-in command or a program, so only these are taken for scripts.
USUAL_SCRIPT = re.compile(r"test|build|dev|lint|format|typecheck|type-check|e2e|seed|migrate|.+:.+")
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
MAKE_RULE = re.compile(r"^([^\t#=:\n][^#=:\n]*)::?(?![:=])", re.MULTILINE)
MAKE_VARIABLE = re.compile(r"^(\w+)[ \t]*[:?]*=[ \t]*(.*)", re.MULTILINE)
ANYTHING = "*"


def missing_commands(outline: Outline, found: Iterable[Mention], tree: Tree) -> Iterator[Problem]:
    # A name that any package or Makefile of the project defines is taken to be meant.
    defined: dict[bool, set[str]] = {}
    for mention in found:
        for command in _commands(mention):
            is_make, name = command["tool"] == "make", command["name"]
            if is_make not in defined:
                defined[is_make] = _make_targets(tree) if is_make else _package_scripts(tree)
            names = defined[is_make]
            if any(fnmatchcase(name, pattern) for pattern in names):
                continue
            if not exists(tree.root / name) and is_asserted(outline, mention):
                yield _problem(outline, mention, command, names)


def _commands(mention: Mention) -> Iterator[re.Match[str]]:
    if mention.form not in ("code", "shell") or re.search(r"\bcd ", mention.text):
        return
    for command in COMMAND.finditer(mention.text.partition("#")[0]):
        name = command["name"]
        is_named = name.lower() not in PLACEHOLDERS and not name.isupper() and name[-1] not in ":."
        if is_named and not ELSEWHERE.search(command["rest"]) and _needs_definition(command):
            yield command


def _needs_definition(command: re.Match[str]) -> bool:
    tool, name = command["tool"], command["name"]
    if tool == "make":
        return name not in ("sure", "it", "a", "the") and "." not in name
    if tool == "npm":
        return bool(command["run"]) or name == "test"
    if tool == "pnpm" and command["run"]:
        return True
    is_built_in = tool == "bun" and not command["run"] and name in ("test", "build")
    return not is_built_in and USUAL_SCRIPT.fullmatch(name) is not None


def _problem(
    outline: Outline, mention: Mention, command: re.Match[str], names: set[str]
) -> Problem:
    name, line = command["name"], outline.lines[mention.line]
    if command["tool"] == "make":
        message = Message("The Makefile has no target {name}.", name=name)
    else:
        message = Message("package.json has no script {name}.", name=name)
    start, end = (mention.start + column for column in command.span("name"))
    fix = None
    if close := get_close_matches(name, [n for n in names if ANYTHING not in n], 1, 0.6):
        title = Message("Change to {name}", name=close[0])
        number = range(mention.line, mention.line + 1)
        # `npm test` is short for `npm run test`, which other scripts do not get.
        new = close[0] if command["run"] or command["tool"] != "npm" else f"run {close[0]}"
        fix = line_fix(title, outline.lines, number, [line[:start] + new + line[end:]])
    first, subject = mention.start + command.start("tool"), f"{name}\n{line.strip()}"
    return Problem(mention.line + 1, first, end, "missing-command", message, fix, subject=subject)


def _package_scripts(tree: Tree) -> set[str]:
    # Anything goes where there is no package.json to ask, or one that cannot be read.
    packages = tree.named("package.json")
    scripts: set[str] = set() if packages and not tree.is_left_out("package.json") else {ANYTHING}
    for path in packages:
        try:
            scripts.update(json.loads(tree.read(path) or "").get("scripts", ()))
        except (ValueError, RecursionError, AttributeError, TypeError):
            scripts.add(ANYTHING)
    return {script for script in scripts if isinstance(script, str)}


def _make_targets(tree: Tree) -> set[str]:
    """List a project's make targets as globs, since % or a variable may name a rule."""
    if any(map(tree.is_left_out, MAKEFILES)):
        return {ANYTHING}
    makefiles = [path for name in MAKEFILES for path in tree.named(name)]
    return {target for path in makefiles for target in _targets(tree, path)} or {ANYTHING}


def _targets(tree: Tree, makefile: Path) -> Iterator[str]:
    text = tree.read(makefile) or ""
    for names in re.findall(r"(?m)^[-s]?include +(.*)", text):
        for name in names.split():
            included = tree.read(makefile.parent / name)
            is_known = included is not None and not re.search(r"(?m)^[-s]?include ", included)
            text += f"\n{included}" if is_known else "" if name.endswith(".env") else "\n%:"
    text = text.replace("\\\n", " ")
    if "$(eval" in text or "\n.DEFAULT:" in text:
        yield ANYTHING
    values = {} if "+=" in text else dict(MAKE_VARIABLE.findall(text))
    for rule in MAKE_RULE.findall(text):
        expanded = re.sub(r"\$[({](\w+)[)}]", lambda used: values.get(used[1], ANYTHING), rule)
        yield from re.sub(r"\$.*[)}]|%", ANYTHING, expanded).split()
