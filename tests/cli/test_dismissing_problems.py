import json

import pytest

from tests.model.briefing.helpers import write
from tests.support.leaks import KEY, files_holding
from tests.support.repositories import commit, git

TEXTS = {
    "dead-path": "- Seed with `scripts/seed.sh`.\n",
    "missing-command": "- Run `npm run lint`.\n",
    "duplicate": "- Keep the build green.\n- Keep the build green.\n",
    "conflict": "- Always use npm.\n- Never use npm.\n",
    "secret": f"- Push with {KEY}.\n",
    "hidden-text": "- Be nice\u202e.\n",
    "conflict-markers": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n",
    "too-large": "word " * 8000 + "\n",
}


def listed(cli, *options):
    return json.loads(cli("check", "--json", *options).out)


@pytest.mark.parametrize("kind", TEXTS)
def test_any_problem_stays_dismissed_until_it_is_brought_back(cli, project, home, kind):
    commit(project, {"package.json": "{}", "AGENTS.md": TEXTS[kind]})
    (problem,) = listed(cli)
    assert problem["kind"] == kind
    assert cli("check", "--dismiss", f"AGENTS.md:{problem['line']}").status == 0
    assert git(project, "status", "--porcelain", "--ignored") == ""
    assert files_holding(KEY, home / ".config") == []
    write(project / "AGENTS.md", f"# Shop\n\n{TEXTS[kind]}\nMore.\n".replace("\n", "\r\n").encode())
    assert cli("check").status == 0
    assert [found["id"] for found in listed(cli, "--dismissed")] == [problem["id"]]
    assert cli("check", "--restore", problem["id"]).status == 0
    assert cli("check").status == 1
    assert cli("undo").out.endswith("Brought back 1 problem\n")
    assert cli("check").status == 0
    cli("undo")
    assert cli("check").status == 1


def test_a_dismissal_covers_no_other_secret_file_or_project(cli, project, blog):
    for file in (project / "AGENTS.md", project / "GEMINI.md", blog / "AGENTS.md"):
        write(file, TEXTS["secret"])
    cli("check", "--dismiss", "AGENTS.md:1")
    assert [found["file"] for found in listed(cli)] == [str(project / "GEMINI.md")]
    assert len(listed(cli, "--project", blog)) == 1
    write(project / "AGENTS.md", TEXTS["secret"].replace("aB3", "zY7"))
    assert len(listed(cli)) == 2


def test_a_dismissal_holds_in_a_worktree_and_after_the_folder_moves(
    cli, project, home, monkeypatch
):
    commit(project, {"AGENTS.md": TEXTS["dead-path"]})
    cli("check", "--dismiss", "AGENTS.md:1")
    git(project, "worktree", "add", "-q", home / "fix")
    assert listed(cli, "--project", home / "fix") == []
    monkeypatch.chdir(home)
    assert listed(cli, "--project", project.rename(home / "code" / "store")) == []


def test_a_dismissal_in_about_you_holds_in_every_project(cli, soul, blog):
    write(soul.memory.about_you_file, TEXTS["conflict"])
    cli("check", "--dismiss", listed(cli)[0]["id"])
    assert listed(cli, "--project", blog) == []


@pytest.mark.parametrize("name", ["", "AGENTS.md:2", "AGENTS.md", "gone.md:1", "0123456789"])
def test_naming_no_problem_is_an_error(cli, project, name):
    write(project / "AGENTS.md", TEXTS["dead-path"])
    outcome = cli("check", "--dismiss", name)
    assert (outcome.status, "No such problem" in outcome.err) == (1, True)
    assert len(listed(cli)) == 1
