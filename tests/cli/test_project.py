def test_a_project_is_added_once_and_its_folder_stays_clean(cli, project):
    (project / "src").mkdir()
    cli("project", "add", project)
    cli("project", "add", project / "src")
    assert [entry["path"] for entry in cli("project", "list", "--json").json] == [str(project)]
    assert sorted(path.name for path in project.iterdir()) == [".git", "src"]


def test_settings_of_a_project_last(cli):
    cli("project", "set", "sandbox", "on")
    cli("project", "set", "extra_prompt", "no")
    shown = cli("project", "show", "--json").json
    assert (shown["sandbox"], shown["extraPrompt"], shown["name"]) == (True, "no", "shop")


def test_a_wrong_value_is_one_line_that_says_what_was_expected(cli):
    outcome = cli("project", "set", "sandbox", "maybe")
    assert outcome.status == 1
    assert outcome.err == "soul: sandbox cannot be 'maybe'; expected true | false.\n"


def test_a_removed_project_comes_back_only_when_added(cli, soul, project):
    cli("project", "add", project)
    cli("project", "remove")
    soul.memory.projects.note_use(project)
    assert cli("project", "list", "--json").json == []
    cli("project", "add", project)
    assert len(cli("project", "list", "--json").json) == 1


def test_nested_settings_are_set_by_dotted_key(cli):
    cli("settings", "set", "reflection.maxThinkingRounds", "7")
    assert cli("settings", "--json").json["reflection"]["maxThinkingRounds"] == 7
