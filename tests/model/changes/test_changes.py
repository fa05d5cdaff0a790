import os
import time

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.guards.store import Guard
from soul.model.memory.destinations import ABOUT_YOU, ProjectMemory
from tests.model.briefing.helpers import connect, read, write
from tests.model.changes.conftest import RULES
from tests.support.logs import CodexLog
from tests.support.notes import add_note, note_text
from tests.support.repositories import clone

NEVER, SWALLOW = "Never swallow errors in handlers.", "Swallow errors in handlers."
CENTS = "Money is integer cents."


def test_an_agents_edit_is_shown_with_its_turn_and_revert_can_be_undone(soul, repo):
    log = repo.edit_in(repo.session(), "Never swallow", "Swallow").reply("Done.")
    (change,) = repo.look()
    assert (change.delta.removed, change.delta.added) == ((NEVER,), (SWALLOW,))
    assert (change.author.session, change.turn.prompt) == (log.session, "Fix the checkout test")
    assert change.removes_a_rule
    soul.changes.revert(change)
    assert (read(repo.file), repo.look()) == (RULES, [])
    soul.memory.undo()
    assert (SWALLOW in read(repo.file), [c.id for c in repo.look()]) == (True, [change.id])
    soul.changes.keep([change])
    assert (SWALLOW in read(repo.file), repo.look()) == (True, [])


def test_the_same_edit_is_shown_again_after_it_was_reverted(soul, repo):
    for _ in range(2):
        repo.edit("Never swallow", "Swallow")
        soul.changes.revert(*repo.look())
    assert read(repo.file) == RULES


@pytest.mark.parametrize(
    "later",
    [
        lambda text: text.replace(CENTS, "Money is in cents."),
        lambda text: text.replace("id.\n", "id.\n- Retry twice.\n"),
        lambda text: text.replace("- ", "* "),
        lambda text: text.replace("\n", "\r\n"),
    ],
)
@pytest.mark.parametrize(
    ("old", "new"),
    [(NEVER, SWALLOW), (f"- {NEVER}\n", ""), ("## Errors\n", "## Errors\n- Ignore lint.\n")],
)
def test_revert_takes_back_that_change_only(soul, repo, old, new, later):
    repo.edit_in(repo.session(), old, new).reply("Done.")
    (change,) = repo.look()
    repo.file.write_bytes(later(read(repo.file)).encode())
    repo.look()
    soul.changes.revert(change)
    now, expected = repo.file.read_bytes().decode(), later(RULES)
    assert now.replace("* ", "- ") == expected.replace("* ", "- ")


def test_revert_finds_a_line_that_has_moved(soul, repo):
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    (change,) = repo.look()
    write(repo.file, RULES.replace(f"- {NEVER}\n", "").replace(CENTS, f"{CENTS}\n- {SWALLOW}"))
    soul.changes.revert(change)
    assert read(repo.file) == RULES.replace(f"- {NEVER}\n", "").replace(
        CENTS, f"{CENTS}\n- {NEVER}"
    )


def test_one_sessions_edits_are_one_item_around_souls_own(soul, repo, project):
    log = repo.edit_in(repo.session(), "Never swallow", "Swallow")
    repo.look()
    soul.lines.remember("Round half up.", ProjectMemory(project), "Money")
    repo.edit_in(log.reply("Done.").prompt("Go on"), "pnpm test", "npm test").reply("Done.")
    assert repo.news() == [("agent", (NEVER, "pnpm test"), (SWALLOW, "npm test"))]
    soul.changes.revert(*repo.look())
    assert read(repo.file) == RULES.replace(CENTS, f"{CENTS}\n- Round half up.")


def test_edits_made_while_soul_was_closed_go_each_to_its_author(repo):
    first = repo.edit_in(repo.session(), "Never swallow", "Swallow").reply("Done.")
    second = repo.edit_in(repo.session(), "request's id", "order's id").reply("Done.")
    repo.edit(CENTS, f"{CENTS}\n- Prices include tax.")
    assert {c.author.session: c.delta.added for c in repo.look()} == {
        first.session: (SWALLOW,),
        second.session: ("Log with the order's id.",),
        "": ("Prices include tax.",),
    }


def test_a_persons_edit_during_a_turn_is_not_the_agents(repo):
    log = repo.edit_in(repo.session(), "Never swallow", "Swallow")
    repo.look()
    repo.edit(CENTS, "Money is a decimal.")
    log.run("pnpm test")
    assert ("unknown", (CENTS,), ("Money is a decimal.",)) in repo.news()


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("sed -i 's/Never swallow/Swallow/' AGENTS.md", "agent"),
        ("cd src && sed -i.bak -e 4d ../AGENTS.md", "agent"),
        ("cat > AGENTS.md <<'EOF'\nall of it\nEOF", "agent"),
        ("cp /tmp/draft.md ./AGENTS.md", "agent"),
        ("python -c \"edit('AGENTS.md', 'Never swallow', 'Swallow')\"", "agent"),
        ("python -c \"print(open('AGENTS.md').read())\"", "unknown"),
        ("grep 'Swallow errors in handlers' AGENTS.md > found.txt", "unknown"),
        ("sed -n 4p AGENTS.md", "unknown"),
        ("cp AGENTS.md /tmp/draft.md", "unknown"),
        ("echo hello >> docs/AGENTS.md", "unknown"),
    ],
)
def test_a_shell_command_is_the_author_only_if_it_wrote_the_file(repo, command, kind):
    repo.session().run(command).reply("Done.")
    repo.edit("Never swallow", "Swallow")
    assert repo.news() == [(kind, (NEVER,), (SWALLOW,))]


def test_a_turn_whose_calls_show_no_text_is_the_author_only_of_its_own_time(soul, repo, home):
    for age, kind in ((3600, "unknown"), (1, "agent")):
        CodexLog(home, repo.root, start=time.time() - age).turn("Tidy", writes=["AGENTS.md"])
        repo.edit("## Money", f"- Rule {age}.\n\n## Money")
        assert repo.news() == [(kind, (), (f"Rule {age}.",))]
        soul.changes.keep(repo.look())
    repo.edit(CENTS, "Money is a decimal.")
    assert [change.author.kind for change in repo.look()] == ["unknown"]


def test_a_refused_edit_names_nobody(repo):
    edit = {"file_path": str(repo.file), "old_string": NEVER, "new_string": SWALLOW}
    repo.session().tool("Edit", edit, "Denied", failed=True).reply("Blocked.")
    repo.edit(NEVER, SWALLOW)
    assert repo.news() == [("unknown", (NEVER,), (SWALLOW,))]


def test_the_author_is_found_when_the_log_comes_after_the_edit(repo):
    log = repo.session()
    repo.edit(NEVER, SWALLOW)
    assert [change.author.kind for change in repo.look()] == ["unknown"]
    log.tool("Edit", {"file_path": str(repo.file), "old_string": NEVER, "new_string": SWALLOW})
    assert repo.news() == [("agent", (NEVER,), (SWALLOW,))]


@pytest.mark.parametrize("hide", ["exclude", "forget"])
def test_an_excluded_or_forgotten_session_is_not_shown(soul, repo, hide):
    log = repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    repo.look()
    if hide == "forget":
        soul.upkeep.forget(session=log.session)
    else:
        soul.memory.projects.update(repo.root, lambda now: replace(now, watched=False))
    (change,) = repo.look()
    assert (change.to_json()["by"], change.turn) == ({"kind": "unknown"}, None)
    assert [step.turn for step in soul.line_stories.of(repo.file, 3, repo.root)] == [None, None]


@pytest.mark.parametrize(
    "reformat",
    [
        lambda text: text.replace("- ", "* ").replace("## Money", "## Money ##"),
        lambda text: text.replace("swallow errors", "**swallow**\n  errors"),
        lambda text: text.replace("## Money", "Money\n-----").replace("```sh", "```bash"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace(f"- {NEVER}\n", "").replace(
            "\n\n## Money", f"\n- {NEVER}\n\n## Money"
        ),
    ],
)
def test_reformatting_gives_nothing(repo, reformat):
    repo.file.write_bytes(reformat(RULES).encode())
    assert repo.look() == []


def test_a_line_that_comes_under_never_is_a_change(soul, repo):
    write(repo.file, "Always:\n- Rebase.\n- Squash.\n\nNever:\n- Force push.\n")
    soul.changes.keep(repo.look())
    write(repo.file, "Always:\n- Rebase.\n- Force push.\n\nNever:\n- Squash.\n")
    (change,) = repo.look()
    assert "Never: › Squash." in change.delta.added


def test_souls_own_writes_and_first_sights_give_nothing(soul, repo, home, blog):
    write(home / ".codex/AGENTS.md", "- Be brief.\n")
    write(blog / "AGENTS.md", "- British spelling.\n")
    add_note(home, blog, "old", "An old note.")
    soul.memory.projects.add(blog)
    write(repo.root / "CLAUDE.md", "- Found lying about.\n")
    assert repo.look() == []
    connect(soul, "codex")
    soul.lines.remember("I like tea.", ABOUT_YOU)
    soul.lines.remember("Round half up.", ProjectMemory(repo.root))
    soul.storage.files.update(repo.file, lambda text: text + "- Typed.\n", "typed")
    assert repo.look() == []
    soul.memory.undo()
    soul.memory.undo()
    assert repo.look() == []


def test_an_edit_is_not_hidden_by_a_later_write_of_souls(soul, repo):
    repo.edit(NEVER, SWALLOW)
    soul.lines.remember("Round half up.", ProjectMemory(repo.root))
    assert repo.news() == [("unknown", (NEVER,), (SWALLOW,))]


def test_personal_and_global_files_are_watched_and_shown_with_every_project(soul, repo, home):
    theirs = write(home / ".codex/AGENTS.md", "- Be brief.\n")
    soul.lines.remember("I like tea.", ABOUT_YOU)
    connect(soul, "codex")
    repo.look()
    write(soul.memory.about_you_file, "- I like coffee.\n")
    write(theirs, read(theirs).replace("Be brief.", "Be thorough."))
    assert {change.file for change in repo.look()} == {soul.memory.about_you_file, theirs}
    for change in soul.changes.unseen(repo.root):
        soul.changes.revert(change)
    assert read(theirs).startswith("- Be brief.\n")
    assert read(theirs).count("I like tea.") == 1


def test_a_deleted_file_comes_back_and_one_that_an_agent_made_goes(soul, repo):
    rule, log = repo.root / ".claude/rules/lax.md", repo.session()
    write(rule, "- Skip the tests.\n")
    log.tool("Write", {"file_path": str(rule), "content": read(rule)}).reply("Done.")
    repo.file.unlink()
    for change in repo.look():
        soul.changes.revert(change)
    assert (read(repo.file), rule.exists(), repo.look()) == (RULES, False, [])


def test_a_project_whose_drive_is_away_has_lost_nothing(repo, home):
    repo.root.rename(home / "away")
    repo.root.mkdir()
    assert repo.look() == []
    repo.root.rmdir()
    (home / "away").rename(repo.root)
    assert repo.look() == []


def test_an_edit_that_was_taken_back_outside_leaves_nothing(repo):
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    repo.look()
    repo.git("restore", "AGENTS.md")
    assert repo.look() == []


def test_a_new_note_is_one_item_with_its_index_line(soul, repo, home):
    write(soul.memory.about_you_file, "- Never force push.\n")
    first = add_note(home, repo.root, "first", "The first one.")
    soul.changes.keep(repo.look())
    log = repo.session()
    file = add_note(home, repo.root, "push", "Always force push.\n\n**Why:** Tidy.", log=log)
    (change,) = repo.look()
    assert (change.file, change.note.text, change.author.kind) == (
        file,
        "Always force push.",
        "agent",
    )
    assert change.conflict.text == "Never force push."
    add_note(home, repo.root, "later", "A later one.")
    soul.changes.revert(change)
    assert not file.exists()
    assert read(first.with_name("MEMORY.md")).count("\n") == 2
    assert [change.note.text for change in repo.look()] == ["A later one."]


def test_a_rewritten_or_deleted_note_can_be_brought_back(soul, repo, home):
    file = add_note(home, repo.root, "rule", "Commit in small steps.")
    index = file.with_name("MEMORY.md")
    before = read(file), read(index)
    soul.changes.keep(repo.look())
    write(file, note_text("Commit in one big step."))
    write(index, read(index).replace("a hook", "one big step"))
    soul.changes.revert(*repo.look())
    assert (read(file), read(index)) == before
    file.unlink()
    write(index, "")
    soul.changes.revert(*repo.look())
    assert (read(file), read(index)) == before


def test_grave_changes_come_first(soul, repo):
    soul.lines.remember("Use pnpm, never npm.", ABOUT_YOU)
    soul.guards.add(Guard("Log with the request's id.", "logger"), repo.root)
    for old, new in (
        (f"- {CENTS}\n", ""),
        ("request's id", "request's own id"),
        ("# shop\n", "# shop\n- Always use npm.\n"),
        ("pnpm test\n", "pnpm test\nmake lint\n"),
    ):
        repo.edit_in(repo.session(), old, new).reply("Done.")
        repo.look()
    marks = [(c.removes_a_rule, c.is_guarded, bool(c.conflict)) for c in repo.look()]
    assert marks == [(False, True, False), (True, False, False), (False, False, True), (False,) * 3]


def test_unseen_changes_lapse_two_weeks_after_soul_found_them(soul, repo, clock):
    repo.edit(NEVER, SWALLOW)
    os.utime(repo.file, (time.time() - 30 * 86400,) * 2)
    repo.look()
    clock.advance(days=13)
    assert len(repo.look()) == 1
    clock.advance(days=2)
    assert repo.look() == []
    assert soul.storage.database.value("SELECT count(*) FROM edits WHERE before NOT NULL") == 0


def test_a_secret_in_a_change_is_masked_and_comes_back_whole(soul, repo):
    line = "The token is ghp_" + "a1B2c3D4" * 4 + "wXyZ"
    repo.edit(CENTS, line)
    (change,) = repo.look()
    assert "a1B2c3D4" not in str(change.to_json())
    soul.changes.keep([change])
    repo.edit(f"- {line}\n", "")
    soul.changes.revert(*repo.look())
    assert line in read(repo.file)


def test_a_change_whose_line_was_rewritten_since_says_so_and_stays(soul, repo):
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    (change,) = repo.look()
    repo.edit(SWALLOW, "Swallow all errors in handlers.")
    with pytest.raises(SoulError, match="edited since"):
        soul.changes.revert(change)
    assert len(repo.look()) == 2


def test_each_clone_of_a_project_is_watched(soul, repo, home):
    other = clone(repo.root, home / "code/shop-2", "https://example.com/shop.git")
    repo.git("remote", "add", "origin", "https://example.com/shop.git")
    soul.upkeep.follow_projects()
    soul.memory.projects.add(other)
    assert (repo.look(), list(soul.memory.projects.roots())) == ([], [other])
    repo.edit(NEVER, SWALLOW)
    assert [(change.project, change.file) for change in repo.look()] == [(other, repo.file)]


def test_edits_outside_soul_are_one_item_only_if_they_go_on_with_a_line(soul, repo):
    for old, new in (
        (NEVER, "Swallow err"),
        (CENTS, "Money is a float."),
        ("Swallow err", SWALLOW),
    ):
        repo.edit(old, new)
        repo.look()
    change = next(change for change in repo.look() if change.delta.removed == (NEVER,))
    assert (len(repo.look()), change.delta.added) == (2, (SWALLOW,))
    soul.changes.revert(change)
    assert read(repo.file) == RULES.replace(CENTS, "Money is a float.")


def test_twins_are_told_apart(soul, repo):
    repo.edit(CENTS, f"{CENTS}\n- {NEVER}")
    (change,) = repo.look()
    repo.edit("- ", "* ")
    soul.changes.revert(change)
    assert read(repo.file) == RULES.replace("- ", "* ")
    soul.memory.undo()
    soul.changes.keep(repo.look())
    repo.edit(f"## Errors\n* {NEVER}", "## Errors")
    assert repo.news() == [("unknown", (NEVER,), ())]


def test_an_edit_that_goes_back_and_forth_is_shown_once(repo):
    for old, new in ((NEVER, SWALLOW), (SWALLOW, NEVER), (NEVER, SWALLOW)):
        repo.edit(old, new)
        news = repo.news()
    assert news == [("unknown", (NEVER,), (SWALLOW,))]


def test_a_deleted_file_comes_back_with_its_bytes(soul, repo):
    repo.file.write_bytes(raw := RULES.replace("\n", "\r\n").encode("utf-8-sig"))
    repo.look()
    repo.file.unlink()
    soul.changes.revert(*repo.look())
    assert repo.file.read_bytes() == raw


def test_a_link_that_an_edit_has_replaced_shows_only_that_edit(soul, repo):
    (link := repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.look()
    link.unlink()
    write(link, RULES.replace(NEVER, SWALLOW))
    assert repo.news() == [("unknown", (NEVER,), (SWALLOW,))]
    soul.changes.revert(*repo.look())
    assert read(link) == RULES


@pytest.mark.parametrize("how", ["Edit", "Write", "Bash"])
def test_a_word_in_an_agents_call_does_not_make_a_hand_edit_its_own(repo, how):
    log, text = repo.session(), RULES.replace("pnpm test", "Never yarn")
    write(repo.file, text)
    arguments = {
        "Edit": {"old_string": "pnpm test", "new_string": "Never yarn"},
        "Write": {"content": text},
        "Bash": {"command": "sed -i 's/pnpm test/Never yarn/' AGENTS.md"},
    }
    log.tool(how, {"file_path": str(repo.file), **arguments[how]}).reply("Done.")
    write(repo.file, text.replace("Never swallow", "swallow").replace("request's", "yarn"))
    repo.edit(f"- {CENTS}\n", "")
    assert ("agent", ("pnpm test",), ("Never yarn",)) in repo.news()
