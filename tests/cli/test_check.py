import json
from unittest.mock import ANY


def test_problems_are_listed_once_and_fail_the_run(cli, project):
    assert cli("check", "--json").json == []
    (project / "AGENTS.md").write_bytes(b"\xef\xbb\xbf# Shop\r\n\r\nSee `src/gone.ts`.\r\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    outcome = cli("check", "--json")
    assert outcome.status == 1
    assert json.loads(outcome.out) == [
        {
            "id": ANY,
            "file": str(project / "AGENTS.md"),
            "line": 3,
            "kind": "dead-path",
            "message": "src/gone.ts does not exist.",
        }
    ]


def test_nested_files_are_found_and_named_files_are_checked_alone(cli, project):
    for folder in (project / "web", project / "node_modules"):
        folder.mkdir()
        (folder / "AGENTS.md").write_text("a\u202eb", encoding="utf-8")
    (project / "AGENTS.md").write_text("Fine.", encoding="utf-8")
    assert len(cli("check").out.splitlines()) == 1
    assert cli("check", "AGENTS.md").status == 0
    assert "AGENTS.md:1: hidden-text: " in cli("check", "web/AGENTS.md").out
    assert "There is no file" in cli("check", "typo.md").err


def test_a_file_too_large_to_open_is_a_problem_like_any_other(cli, project):
    (project / "AGENTS.md").write_bytes(b"a" * 5_000_000)
    assert "too-large" in cli("check").out
