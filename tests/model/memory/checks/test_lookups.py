import pytest

from tests.model.briefing.helpers import write
from tests.support.logs import ClaudeLog


@pytest.fixture
def problems(soul, home, project):
    write(project / ".golangci.yaml", "")

    def problems(text, calls, turns=2):
        for _ in range(turns):
            log = ClaudeLog(home, project).prompt("Fix the lint")
            for tool, arguments, error in calls:
                log.tool(tool, arguments, error, failed=True)
            log.reply("Done.")
        soul.upkeep.scan()
        return soul.checker.check(text, project / "AGENTS.md", project)

    return problems


def reading(path):
    return "Read", {"file_path": str(path)}, "File does not exist."


def test_a_misspelt_name_that_agents_keep_missing_gets_the_likely_fix(problems, project):
    shell = (
        "Bash",
        {"command": "cat .golangci.yml"},
        "cat: .golangci.yml: No such file or directory",
    )
    text = "Lint settings are in `.golangci.yml`."
    (problem,) = problems(text, [reading(project / ".golangci.yml"), shell])
    assert str(problem.message) == "Agents looked for .golangci.yml 4 times and failed."
    assert problem.fix.edit(text) == "Lint settings are in `.golangci.yaml`."


def test_the_tail_of_a_deleted_folders_path_is_found(problems, project):
    write(project / ".gitignore", "/till\n")
    (problem,) = problems("See `till/legacy/`.", [reading(project / "cmd/till/legacy/main.go")])
    assert (problem.kind, problem.start) == ("dead-path", 5)


def test_one_turn_another_failure_or_a_file_that_is_there_says_nothing(problems, project):
    assert problems("See `lint.yml`.", [reading(project / "lint.yml")], turns=1) == []
    assert problems("Copy it to `.env`.", [reading(project / ".env")]) == []
    assert problems("No `console.log`.", [("Bash", {"command": "rg console.log"}, "Exit 1")]) == []
    assert problems("See `.golangci.yaml`.", [reading(project / "x/.golangci.yaml")]) == []
