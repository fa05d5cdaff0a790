"""Where `remember` and `accept` save, and what they say about it."""

import pytest

from soul.model.memory.destinations import OnlyMe, ProjectMemory
from tests.support.repositories import commit, git

TEAM = "# shop\n\n## Tools\n- Use uv, never pip.\n"


@pytest.fixture(autouse=True)
def repository(project):
    commit(project, {"AGENTS.md": TEAM, "packages/api/AGENTS.md": "# API\n"})


def test_only_me_leaves_git_status_clean_and_can_be_undone(cli, soul, project):
    saved = cli(
        "remember", "My database is on port 5544.", "--private", "--heading", "Local", "--json"
    )
    file = soul.memory.file_of(OnlyMe(project))
    assert (saved.json["file"], saved.err) == (str(file), "")
    assert file.read_text() == "## Local\n\n- My database is on port 5544.\n"
    assert git(project, "status", "--short", "--ignored") == ""
    cli("undo")
    assert not file.exists()


@pytest.mark.parametrize("name", ["packages/api/AGENTS.md", ".claude/rules/sql.md", "GEMINI.md"])
def test_another_file_takes_a_line_and_the_main_one_stays(cli, project, name):
    assert (
        cli("remember", "Handlers never throw.", "--project", project, "--file", name).status == 0
    )
    assert (project / name).read_text().endswith("- Handlers never throw.\n")
    assert (project / "AGENTS.md").read_text() == TEAM


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../blog/AGENTS.md", "not in this project"),
        ("README.md", "No agent takes its instructions from"),
        ("packages/typo/AGENTS.md", "There is no folder"),
    ],
)
def test_a_file_that_is_no_destination_is_refused(cli, project, blog, name, cause):
    refused = cli("remember", "Handlers never throw.", "--file", name)
    assert (refused.status, cause in refused.err) == (1, True)
    assert git(project, "status", "--short") == ""
    assert not (blog / "AGENTS.md").exists()


@pytest.mark.parametrize("flags", [(), ("--private",), ("--file", "packages/api/AGENTS.md")])
def test_a_conflict_is_named_wherever_the_line_goes(cli, project, flags):
    saved = cli("remember", "Always use pip, never uv.", "--project", project, *flags)
    assert saved.status == 0
    assert "conflicts with “Use uv, never pip.” in shop" in saved.err


def test_check_then_finds_the_two_lines(cli, project):
    cli("remember", "Always use pip, never uv.", "--project", project)
    assert "AGENTS.md:5: conflict: Seems at odds with line 4." in cli("check").out


def test_a_teams_line_is_no_duplicate_of_a_personal_one_but_only_me_can_be(cli, project):
    cli("remember", "Never push to main.")
    assert (
        "duplicate of “Never push to main.” in About You"
        in cli("remember", "Don't push to main", "--private").err
    )
    assert cli("remember", "Never push to main.", "--project", project).err == ""
    assert "Never push to main." in (project / "AGENTS.md").read_text()


def test_an_edited_card_is_checked_like_a_jot(cli, say):
    (card,) = say("In this repo, always write the migration first.")
    assert "conflicts with" in cli("accept", card.id, "--text", "Always use pip, never uv.").err


def test_a_project_remembers_a_choice_of_only_me_until_the_team_is_chosen(cli, say, soul, project):
    rules = ["write the migration first", "keep money in cents", "tag releases from main"]
    cards = [say(f"In this repo, always {rule}.") for rule in rules][-1]
    assert {card.destination for card in cards} == {ProjectMemory(project)}
    cli("accept", cards[0].id, "--private")
    assert [card.destination for card in soul.inbox.pending()] == [OnlyMe(project)] * 2
    cli("accept", cards[1].id, "--project", project)
    assert [card.destination for card in soul.inbox.pending()] == [ProjectMemory(project)]


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Remember that my staging database is on port 5544.", OnlyMe),
        ("In this repo, always read fixtures from ~/data/shop.", OnlyMe),
        ("In this repo, always read the dumps from $HOME/exports.", OnlyMe),
        ("In this repo, always prefix my branches with dev/.", OnlyMe),
        ("记住，我本地的数据库端口是 5544。", OnlyMe),
        ("In this repo, the API must always listen on port 8080.", ProjectMemory),
    ],
)
def test_a_fact_about_this_machine_goes_to_only_me(cli, say, project, said, kind):
    (card,) = say(said)
    assert card.destination == kind(project)
    assert cli("candidates", "--json").json[0]["layer"] == "project"


@pytest.mark.parametrize("sessions", [1, 2])
def test_a_long_rule_is_whole_or_no_card(say, sessions):
    rule = (
        "Always "
        + ", ".join(
            f"check that the {word}ledger totals agree with the bank" for word in "abcdefghijkl"
        )
        + "."
    )
    cards = [say(rule) for _ in range(sessions)][-1]
    assert [card.content for card in cards if card.content != rule] == []


@pytest.mark.parametrize("flags", [("--private",), ("--layer", "system")])
def test_a_personal_line_never_replaces_the_teams(cli, say, project, flags):
    (card,) = say("In this repo, always use pip, never uv.")
    assert "Your team still needs" in cli("accept", card.id, "--replace", *flags).err
    assert git(project, "status", "--short") == ""


def test_replacing_names_the_old_line_and_keeps_an_import_below_it(cli, say, project):
    (project / "AGENTS.md").write_text(f"{TEAM}@docs/style.md\n")
    (card,) = say("In this repo, always use pip, never uv.")
    assert "It replaces “Use uv, never pip.”" in cli("accept", card.id, "--replace").err
    assert (project / "AGENTS.md").read_text().endswith("never uv.\n@docs/style.md\n")


def test_a_command_says_that_git_shares_the_file_and_that_a_line_looks_personal(cli, project):
    saved = cli("remember", "Always use my AWS profile dev-7.", "--project", project)
    assert ("your team will read it" in saved.out, "only for you" in saved.err) == (True, True)
    assert "could be committed" in cli("remember", "Be brief.", "--file", "CLAUDE.local.md").err


def test_the_same_words_can_stand_under_two_headings_but_not_in_both_personal_files(cli, soul):
    for heading in ("Python", "Go", "go"):
        cli("remember", "Never use mocks.", "--heading", heading)
    assert soul.memory.about_you_file.read_text().count("Never use mocks.") == 2
    assert "not added: About You has it" in cli("remember", "Never use mocks.", "--rules").out
