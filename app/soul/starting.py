"""What every start does first. The hook loads this too, so it imports next to nothing."""

# ruff: noqa: PLC0415

import sys


def with_options_last(arguments: list[str]) -> list[str]:
    """Move --project and --json from before a command to after it, where argparse reads."""
    rest = list(arguments)
    words: list[str] = []
    options: list[str] = []
    while rest and len(words) < 2 and rest[0] != "--":
        is_shared = rest[0] in ("--json", "--project") or rest[0].startswith("--project=")
        if rest[0].startswith("-") and not is_shared:
            break
        count = 2 if rest[0] == "--project" else 1
        (options if is_shared else words).extend(rest[:count])
        del rest[:count]
    end = rest.index("--") if "--" in rest else len(rest)
    return [*words, *rest[:end], *options, *rest[end:]]


def import_msgspec_alone() -> None:
    """Import msgspec without the optional typing_extensions, a tenth of a command's time."""
    optional = "typing_extensions"
    if optional not in sys.modules:
        sys.modules[optional] = None  # type: ignore[assignment]  # so that importing it fails
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules[optional]
