"""Which written files are configuration, and the line that would say so."""

import re
from pathlib import PurePosixPath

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


def is_config_file(path: PurePosixPath) -> bool:
    """`path` is relative to the project."""
    return path.suffix.lower() in CONFIG_ENDINGS and not GENERATED.search(str(path))


def describe_config_file(path: PurePosixPath) -> str:
    for pattern, subject in SUBJECTS:
        if re.search(pattern, str(path), re.IGNORECASE):
            return f"{subject} configured in `{path}`."
    return f"Settings live in `{path}`."
