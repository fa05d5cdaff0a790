"""What one turn offers: typed rules, written config files, and the result of long work."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from soul.model.base.text import one_line, shortened
from soul.model.history.turns import StoredTurn
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.kinds import ConfigFile, TurnResult, TypedRule
from soul.model.memory.destinations import ABOUT_YOU, Destination, ProjectMemory
from soul.model.projects.projects import Projects
from soul.model.rules.detection.claims import Claim
from soul.model.rules.detection.layers import Layer, layer_of
from soul.model.rules.detection.rules import find_rules
from soul.model.rules.detection.wording import as_rule_line, can_stand

CONFIG_ENDINGS = (".json", ".toml", ".yaml", ".yml")
GENERATED = re.compile(
    r"(^|/)(node_modules|dist|build|target|out|vendor|coverage|tmp|fixtures?|testdata|generated"
    r"|__\w+__|\.(git|venv|next|cache))/"
    r"|(^|[/._-])(lock|shrinkwrap|generated|gen|min|snap|snapshot|map)\.\w+$",
    re.IGNORECASE,
)
SUBJECTS = (
    (r"biome|eslint|ruff|golangci|stylelint|clippy", "Linting is"),
    (r"prettier|rustfmt|dprint", "Formatting is"),
    (r"tsconfig", "TypeScript is"),
    (r"^\.github/workflows/|gitlab-ci|^\.circleci/", "CI is"),
    (r"compose", "Containers are"),
    (r"pre-commit|lefthook", "Git hooks are"),
    (r"jest|vitest|playwright|cypress", "Tests are"),
    (r"(^|/)(package\.json|pyproject\.toml|cargo\.toml|deno\.json)$", "Dependencies and tools are"),
    (r"vercel|netlify|wrangler|(^|/)fly\.", "Deployment is"),
)
LONG_TURN_SECONDS = 30
LONGEST_QUOTE = 300
LONGEST_RESULT = 240
# A wording that the grammar has any faith in is better than a bare clause.
REPEATED_SCORE = 0.1
LIKELY = 0.5
FIRST_SENTENCE = re.compile(r".{20,}?(?:[.!?](?=\s)|[。！？])|.+")


def is_config_file(path: PurePosixPath) -> bool:
    """`path` is relative to the project."""
    return path.suffix.lower() in CONFIG_ENDINGS and not GENERATED.search(str(path))


def describe_config_file(path: PurePosixPath) -> str:
    for pattern, subject in SUBJECTS:
        if re.search(pattern, str(path), re.IGNORECASE):
            return f"{subject} configured in `{path}`."
    return f"Settings live in `{path}`."


def rules_in(turn: StoredTurn, *, after_interruption: bool) -> Iterator[Finding]:
    # Only `prompt` is looked at: it holds what the person typed and nothing else.
    for rule in find_rules(turn.prompt, after_interruption=after_interruption):
        source = source_in(turn, rule.quote)
        yield Finding(
            kind=TypedRule(rule.cue),
            content=rule.text,
            destination=_destination(source, rule.layer),
            tier="suggested" if rule.suggested and not turn.headless else "maybe",
            source=source,
            score=rule.score,
            is_aside=rule.score < LIKELY and 2 * len(rule.quote) < len(turn.prompt),
        )


def repeated_rule(source: Source) -> Finding:
    """Make a finding of words that are a rule because another session had them too."""
    return Finding(
        kind=TypedRule("recurring"),
        content=as_rule_line(source.quote),
        destination=_destination(source, layer_of(Claim.of(source.quote))),
        tier="suggested" if can_stand(as_rule_line(source.quote)) else "maybe",
        source=source,
        score=REPEATED_SCORE,
    )


def config_files_in(turn: StoredTurn, projects: Projects) -> Iterator[Finding]:
    for written in turn.files_written:
        if not (turn.project and written.lower().endswith(CONFIG_ENDINGS)):
            continue
        path = _within(turn.project, written, projects)
        if path and is_config_file(path):
            yield Finding(
                kind=ConfigFile(str(path)),
                content=describe_config_file(path),
                destination=ProjectMemory(Path(turn.project)),
                tier="maybe",
                source=source_in(turn, turn.prompt),
                score=0.1,
                identity=f"{turn.project}\n{path}",
            )


def result_in(turn: StoredTurn) -> Iterator[Finding]:
    # A last reply that ends in a colon was leading up to more work, and is no result.
    concluded = turn.replies and not turn.replies[-1].rstrip().endswith((":", "："))
    succeeded = concluded and turn.finished and not (turn.failed or turn.interrupted)
    if turn.project and succeeded and turn.ended - turn.started > LONG_TURN_SECONDS:
        reply = one_line(turn.replies[-1][: LONGEST_RESULT * 2]).lstrip("#*- ")
        sentence = FIRST_SENTENCE.match(reply)
        yield Finding(
            kind=TurnResult(),
            content=shortened(sentence[0] if sentence else turn.summary, LONGEST_RESULT),
            destination=ProjectMemory(Path(turn.project)),
            tier="maybe",
            source=source_in(turn, turn.prompt),
            identity=turn.id,
        )


def source_in(turn: StoredTurn, quote: str) -> Source:
    project = Path(turn.project) if turn.project else None
    quote = shortened(quote, LONGEST_QUOTE)
    return Source(turn.agent, quote, turn.started, turn.session, turn.id, project, turn.headless)


def _destination(source: Source, layer: Layer) -> Destination:
    return ProjectMemory(source.project) if source.project and layer == "project" else ABOUT_YOU


def _within(project: str, written: str, projects: Projects) -> PurePosixPath | None:
    """A written file's path inside its checkout, which may be a worktree; None if outside."""
    root = PurePosixPath(project.replace("\\", "/"))
    path = PurePosixPath(posixpath.normpath(written.replace("\\", "/")))
    if path.is_relative_to(root):
        return PurePosixPath(
            re.sub(r"^\.(claude/)?worktrees/[^/]+/", "", str(path.relative_to(root)))
        )
    if not path.is_absolute() and ":" not in path.parts[0]:
        return None if path.parts[0] == ".." else path
    checkouts = [
        folder
        for folder in path.parents
        if (found := projects.root_of(str(folder))) and projects.main_of(found) == Path(project)
    ]
    return path.relative_to(checkouts[-1]) if checkouts else None
