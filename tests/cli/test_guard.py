import pytest

from tests.support.logs import ClaudeLog

ADD = ("guard", "add", "--rule", "Use pnpm, not npm.")


def test_a_guard_is_tried_added_listed_and_removed(cli, soul, home, project):
    ClaudeLog(home, project).turn("Install.", runs=["cd web && npm ci"])
    cli("scan")
    tried = cli(*ADD, "--command", "npm", "--dry-run")
    assert "It would have stopped 1 past call." in tried.out
    assert "cd web && npm ci" in tried.out
    assert not soul.storage.memory_folder.exists()

    added = cli(*ADD, "--command", "npm", "--project", project)
    assert added.err == "warning: No agent is connected, so it stops nothing yet.\n"
    cli(*ADD, "--command", "npm", "--project", project)
    (guard,) = cli("guard", "list", "--json").json
    assert (
        guard.items() >= {"rule": ADD[-1], "broken": 1, "on": True, "project": str(project)}.items()
    )
    assert f"Refuses npm, in {project}. Broken 1×, stopped 0×." in cli("guard", "list").out

    assert cli("guard", "remove", guard["id"]).status == 0
    assert cli("guard", "list", "--json").json == []
    cli("undo")
    assert cli("guard", "list", "--json").json == [guard]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*ADD, "--command", "npm i && ls"), "is not one command"),
        ((*ADD, "--command", " "), "must name a command or files"),
        ((*ADD, "--write", ".env", "--containing", "x"), "Only a command"),
        (("guard", "add", "--rule", " ", "--write", ".env"), "needs the rule"),
        (("guard", "remove", "nothing"), "There is no guard nothing."),
    ],
)
def test_bad_input_is_named_and_saves_nothing(cli, soul, arguments, cause):
    outcome = cli(*arguments)
    assert (outcome.status, cause in outcome.err) == (1, True)
    assert not soul.storage.memory_folder.exists()
