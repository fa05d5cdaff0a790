import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soul.model.base.tool_requests import patch_paths
from soul.model.projects.project import Project, Reference
from soul.model.projects.sandbox import Sandbox


@pytest.fixture
def sandbox(home, project):
    for folder in (home / "docs" / "api", home / "docs-private", project / "vendor" / "lib"):
        folder.mkdir(parents=True)
    (project / "out").symlink_to(home / "docs-private")
    (project / "api").symlink_to(home / "docs" / "api")
    (project / "deep").symlink_to(project / "vendor" / "lib")
    (project / "dangling").symlink_to(home / "not-yet")
    references = (Reference(home / "docs"), Reference(project / "vendor"))
    return Sandbox(Project(project, reference_dirs=references), home, [home / ".claude" / "plans"])


@pytest.mark.parametrize(
    ("path", "read", "write"),
    [
        ("new/folder/file.py", "allow", "allow"),
        ("../../docs/new.md", "allow", "deny"),
        ("~/docs/a.md", "allow", "deny"),
        ("api/a.md", "allow", "deny"),
        ("vendor/a.c", "allow", "deny"),
        ("vendored/a.c", "allow", "allow"),
        ("../../docs-private/a.md", "deny", "deny"),
        ("../shop-2/a.md", "deny", "deny"),
        ("out/a.md", "deny", "deny"),
        ("out/../a.md", "deny", "deny"),
        ("deep/../../a.md", "deny", "deny"),
        ("missing/../out/a.md", "deny", "deny"),
        ("dangling", "deny", "deny"),
        ("a\0b", "deny", "deny"),
        ("~/.claude/plans/plan.md", "allow", "allow"),
        ("~/.claude/settings.json", "deny", "deny"),
    ],
)
def test_the_table(sandbox, project, path, read, write):
    answers = [sandbox.decide(a, path, project).answer for a in ("read", "write", "edit", "bash")]
    assert answers == [read, write, write, "ask"]


def test_a_project_inside_a_reference_stays_writable(home, project):
    sandbox = Sandbox(Project(project, reference_dirs=(Reference(project.parent),)), home)
    assert sandbox.decide("write", "a.py", project).answer == "allow"
    assert sandbox.decide("write", "../a.py", project).answer == "deny"


def test_a_worktree_is_the_project(sandbox, worktree):
    paths = ("a.py", "vendor/a.c", "../other/a.py")
    places = [sandbox.decide("write", path, worktree).place for path in paths]
    assert places == ["project", "reference", "elsewhere"]


def test_letter_case_counts_only_where_the_disk_says_so(sandbox, project):
    ignores_case = (project / "VENDOR").exists()
    assert sandbox.decide("write", "VENDOR/a.c", project).answer == ("allow", "deny")[ignores_case]


def test_every_path_in_a_patch_counts(sandbox, project):
    patch = (
        "*** Begin Patch\r\n*** Update File: a.py\r\n*** Move to: vendor/a b.py\r\n+*** Add File: x"
    )
    assert patch_paths(patch) == ["a.py", "vendor/a b.py"]
    verdict = sandbox.decide_all("edit", patch_paths(patch), project)
    assert (verdict.answer, verdict.path) == ("deny", project / "vendor" / "a b.py")
    assert "read-only" in str(verdict.reason)


@settings(
    derandomize=True,
    max_examples=300,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(
        st.sampled_from(["..", ".", "out", "api", "deep", "vendor", "shop", "code", "docs", "new"]),
        max_size=6,
    )
)
def test_an_allowed_write_never_lands_outside_the_project(sandbox, project, parts):
    path = "/".join([*parts, "file"])
    lands = Path(os.path.realpath(project / path))
    is_writable = project in lands.parents and project / "vendor" not in lands.parents
    is_allowed = sandbox.decide("write", path, project).answer == "allow"
    assert is_writable or not is_allowed
    assert is_allowed == is_writable or ".." in parts
