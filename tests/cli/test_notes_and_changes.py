from tests.model.briefing.helpers import read, write
from tests.support.logs import ClaudeLog
from tests.support.notes import add_note


def test_notes_are_listed_accepted_and_removed(cli, home, project):
    cli("remember", "Never force push.")
    cli("project", "add", project)
    file = add_note(home, project, "push", "Always force push.")
    add_note(home, project, "steps", "Commit in small steps.")
    cli("scan")
    first, second = cli("notes", "--json").json
    assert [first[key] for key in ("agent", "project", "file", "type", "text", "state")] == [
        *("claude", str(project), str(file), "feedback", "Always force push.", "conflict")
    ]
    assert "conflicts with “Never force push.”" in cli("notes", "--all").out
    card = next(card for card in cli("candidates", "--json").json if not card["contradicts"])
    assert (card["kind"], card["destination"]) == ("note", "only-me")
    assert f"soul notes remove {second['id']}" in cli("accept", card["id"]).err
    assert cli("notes", "remove", first["id"]).status == 0
    assert [note["state"] for note in cli("notes", "--json").json] == ["saved"]
    assert "no note" in cli("notes", "remove", first["id"]).err
    cli("undo")
    assert file.exists()


def test_changes_are_listed_kept_reverted_and_told(cli, home, project):
    file = write(project / "AGENTS.md", "- Never skip tests.\n\n- Use tabs.\n")
    log = ClaudeLog(home, project).turn("Hello")
    cli("scan")
    write(file, "- Skip tests.\n\n- Use spaces.\n")
    edit = {"file_path": str(file), "old_string": "Never skip", "new_string": "Skip"}
    log.prompt("Make it pass").tool("Edit", edit).reply("Done.")
    assert cli("changes", "--json").json == []
    cli("scan")
    found = {change["by"]["kind"]: change for change in cli("changes", "--json").json}
    agents = found["agent"]
    assert agents.keys() == {"id", "project", "file", "time", "added", "removed", "by"}
    assert agents["by"].keys() == {"kind", "agent", "session", "turn"}
    assert (agents["added"], agents["removed"]) == (["Skip tests."], ["Never skip tests."])
    assert "Make it pass" in cli("changes").out
    assert cli("changes", "revert", agents["id"], found["unknown"]["id"]).status == 1
    assert cli("changes", "keep", found["unknown"]["id"]).status == 0
    assert cli("changes", "revert", agents["id"]).status == 0
    assert read(file) == "- Never skip tests.\n\n- Use spaces.\n"
    assert cli("changes", "--all", "--json").json == []
    story = cli("changes", "--line", "AGENTS.md:1", "--json").json
    assert [step["by"]["kind"] for step in story] == ["you", "agent"]
    for place, cause in (
        ("AGENTS.md", "FILE:N"),
        ("AGENTS.md:2", "no text"),
        ("x.md:1", "no file"),
    ):
        assert cause in cli("changes", "--line", place).err
