"""With core.symlinks=false, git checks a link out as a file that holds only its target."""

import pytest

from soul.model.base.messages import SoulError
from tests.model.briefing.helpers import connect, injected, read, write
from tests.support.repositories import commit, git

LINKS = {
    "CLAUDE.md": "AGENTS.md",
    "GEMINI.md": ".rules",
    ".claude/settings.json": "../shared settings.json",
}


@pytest.fixture
def clone(home):
    origin = home / "origin"
    for name, target in LINKS.items():
        (origin / name).parent.mkdir(parents=True, exist_ok=True)
        (origin / name).symlink_to(target)
    commit(
        origin,
        {
            "AGENTS.md": "- Be brief.\n",
            ".rules": "",
            "shared settings.json": "{}",
            "NOTE.md": "AGENTS.md",
        },
    )
    git(home, "clone", "-q", "-c", "core.symlinks=false", origin, home / "clone")
    return home / "clone"


@pytest.mark.parametrize("name", LINKS)
def test_the_write_path_leaves_a_stand_in_alone(soul, clone, name):
    (clone / "alias").symlink_to(name)
    for files in (soul.storage.files, soul.storage.config_files):
        for path, raw in ((name, b"new"), (name, None), ("alias", b"new")):
            with pytest.raises(SoulError, match="checked out as text"):
                files.update_bytes(clone / path, lambda _, raw=raw: raw)
    assert read(clone / name) == LINKS[name]


def test_a_plain_file_that_names_another_can_be_written(soul, clone):
    assert soul.storage.files.update(clone / "NOTE.md", lambda text: f"{text} is long.").changed


def test_no_fix_writes_into_a_stand_in_and_the_hook_supplies_its_target(soul, cli, clone):
    connect(soul, "claude")
    assert cli("sees", "claude", "--project", clone, "--fix", 1, "--yes").status == 1
    assert not any(problem.fix for problem in soul.forecast.sees("claude", clone).problems)
    assert git(clone, "status", "--porcelain") == ""
    assert injected(soul, "claude", cwd=clone).count("Be brief.") == 1


def test_without_an_index_the_text_tells(soul, project):
    write(project / "AGENTS.md", "- Be brief.\n")
    with pytest.raises(SoulError, match="checked out as text"):
        soul.storage.files.update(write(project / "CLAUDE.md", "AGENTS.md"), str.lower)
