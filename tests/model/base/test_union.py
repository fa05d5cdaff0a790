import pytest

from soul.model.base.merge import union

GO, PYTHON = (
    "## Go\n- Never use mocks.\n- Use gofmt.\n",
    "## Python\n- Never use mocks.\n- Use uv.\n",
)


@pytest.mark.parametrize(
    ("ours", "theirs", "joined"),
    [
        (GO, PYTHON, GO + PYTHON),
        (PYTHON + GO, f"{GO}{PYTHON}- Use ruff.\n", f"{PYTHON}- Use ruff.\n{GO}"),
        (f"# A\n{GO}# B\n", f"# A\n{PYTHON}", f"# A\n{GO}{PYTHON}# B\n"),
        (GO, "- Be brief.\n", f"- Be brief.\n{GO}"),
        ("```\n# one\n```\n", "```\n# two\n```\n", "```\n# one\n```\n```\n# two\n```\n"),
        ("- a\n  - b\n", "- c\n  - b\n", "- a\n  - b\n- c\n  - b\n"),
        (f"{GO}\n\n", GO, f"{GO}\n\n"),
    ],
)
def test_each_block_stays_whole_and_under_its_own_headings(ours, theirs, joined):
    assert union(ours, theirs) == joined
    assert union(joined, theirs) == joined
