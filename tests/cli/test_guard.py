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
        ((*ADD, "--write", ".env", "--after", "make"), "Only a command can wait"),
        ((*ADD, "--command", "npm", "--if-changed", "*.js"), "must run first"),
        ((*ADD, "--command", "npm", "--adding", "x"), "Name the files"),
        ((*ADD, "--command", "npm", "--after", " "), "must run first"),
        ((*ADD, "--write", "*.py", "--adding", ""), "Name the text"),
        (("guard", "allow", "nothing"), "There is no guard nothing."),
        (("guard", "add", "--rule", " ", "--write", ".env"), "needs the rule"),
        (("guard", "remove", "nothing"), "There is no guard nothing."),
    ],
)
def test_bad_input_is_named_and_saves_nothing(cli, soul, arguments, cause):
    outcome = cli(*arguments)
    assert (outcome.status, cause in outcome.err) == (1, True)
    assert not soul.storage.memory_folder.exists()


def test_the_other_kinds_and_their_exceptions(cli, home, project, blog):
    ClaudeLog(home, project).turn("Ship.", runs=["git commit -m a", "make lint && git commit -m b"])
    cli("scan")
    first = cli(
        *ADD[:3],
        "Lint first.",
        "--command",
        "git commit",
        "--after",
        "make lint",
        "--after",
        "make check",
        "--unless",
        "--amend",
    )
    assert (
        "until make lint / make check has run, except --amend. Followed in 1 of 2 commits."
        in first.out
    )
    cli(*ADD[:3], "No prints.", "--write", "*.py", "--adding", "print(", "--unless", "cli/**")
    lint, prints = cli("guard", "list", "--json").json
    assert (lint["followed"], prints["effect"], prints["unless"]) == (
        {"times": 1, "of": 2},
        "tell",
        ["cli/**"],
    )
    cli("guard", "except", lint["id"], "--project", blog)
    assert cli("guard", "list", "--json").json[0]["exceptIn"] == [str(blog)]
    assert cli("guard", "list", "--json", "--project", blog).json == [prints]
    assert [cli("guard", "allow", guard["id"]).status for guard in (lint, prints)] == [0, 1]


def test_saving_a_line_against_a_guard_offers_the_exception(cli, project):
    guard = cli(*ADD, "--command", "npm", "--json").json
    saved = cli("remember", "Install with `npm ci`.", "--project", project)
    assert f"soul guard except {guard['id']} --project {project}" in saved.err
