"""Puts a command line into the order that argparse needs."""


def with_options_last(arguments: list[str]) -> list[str]:
    """People put --project and --json before a command or its action too; argparse cannot."""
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
