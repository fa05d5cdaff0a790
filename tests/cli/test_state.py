def test_set_creates_the_file_and_show_reads_it(cli, project):
    assert cli("state", "show", "--json").json["exists"] is False
    assert list(project.iterdir()) == [project / ".git"]
    cli("state", "set", "task", "1.10")
    cli("state", "set", "next_steps", '["A", "修复", 1.10]')
    shown = cli("state", "show", "--json").json
    assert (shown["task"], shown["next_steps"]) == ("1.10", ["A", "修复", "1.10"])
    assert (shown["body"].strip(), shown["stale"]) == ("## Context", False)
    assert "  - 修复" in cli("state", "show").out


def test_setting_updated_is_not_stamped_over(cli):
    shown = cli("state", "set", "updated", "2020-01-01T00:00:00Z", "--json").json
    assert (shown["updated"], shown["stale"]) == ("2020-01-01T00:00:00Z", True)


def test_a_bad_value_creates_nothing(cli, project):
    outcome = cli("state", "set", "next_steps", "[oops")
    assert (outcome.status, "list of strings" in outcome.err) == (1, True)
    assert not (project / "SESSION_STATE.md").exists()


def test_validate_and_show_name_the_line(cli, project):
    (project / "SESSION_STATE.md").write_text("---\nproject: a\ntask: b: c\n---\n", "utf-8")
    for action in ("validate", "show"):
        outcome = cli("state", action)
        assert outcome.status == 1
        assert "line 3: Invalid YAML" in outcome.out + outcome.err


def test_a_subfolder_gets_its_own_state_on_request(cli, project):
    (project / "web").mkdir()
    cli("state", "set", "task", "Whole", "--project", project / "web")
    cli("state", "set", "task", "Part", "--project", project / "web", "--here")
    assert cli("state", "show", "--json").json["task"] == "Whole"
    assert cli("state", "show", "--json", "--project", project / "web").json["task"] == "Part"
