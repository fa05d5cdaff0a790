import pytest


@pytest.fixture
def worktree(home, project):
    """A second checkout of the project, outside it."""
    folder = home / "trees" / "shop-fix"
    folder.mkdir(parents=True)
    pointer = project / ".git" / "worktrees" / "fix"
    pointer.mkdir(parents=True)
    (folder / ".git").write_text(f"gitdir: {pointer}\n", encoding="utf-8")
    return folder
