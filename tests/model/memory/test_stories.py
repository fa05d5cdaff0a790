"""A line keeps its id and its story, whoever moves or rewords it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soul.model.base.locations import Locations
from soul.model.base.messages import Message
from soul.model.base.text import wording
from soul.model.core import Soul
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import ABOUT_YOU, RULES, OnlyMe, ProjectMemory
from soul.model.memory.document import Document
from tests.model.briefing.helpers import read, write
from tests.support.leaks import KEY, files_holding
from tests.support.lines import line_saying, move, origin_of
from tests.support.logs import ClaudeLog

RULE = "Never commit unless I ask."
TWINS = "## Go\n- Run the tests first.\n  - With -race.\n\n## Python\n- Run the tests first.\n"


def story(soul, text, destination):
    events = soul.memory.stories.of(line_saying(soul, text, destination)).events
    return [(event.kind, event.by_you) for event in events]


@pytest.fixture
def saved(soul, home, project, clock):
    """RULE, said to Claude Code and saved in About You a month ago."""
    clock.advance(days=-30)
    ClaudeLog(home, project, start=clock() - 60).turn(RULE)
    soul.upkeep.scan()
    soul.inbox.decisions.accept([Acceptance.as_offered(soul.inbox.pending()[0])])
    clock.advance(days=30)
    line = line_saying(soul, RULE, ABOUT_YOU)

    def is_the_same(text, destination, model=soul):
        origin = origin_of(model, text, destination)
        assert (origin.sources[0].agent, round((clock() - origin.saved_at) / 86400)) == (
            "claude",
            30,
        )
        return line_saying(model, text, destination).id == line.id

    return is_the_same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use pnpm, not npm.", "use `pnpm` **NOT** npm"),
        ("_Don't force-push!_", "don't  force-push."),
        ("不要用 npm，用 pnpm。", "不要用`npm`用**pnpm**"),
    ],
)
def test_marks_and_punctuation_make_no_other_line(one, other):
    assert wording(one) == wording(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Run git branch -d", "Run git branch -D"),
        ("Use camelCase", "Use CamelCase"),
        ("Lint *.ts and *.js", "Lint .ts and .js"),
        ("Use 3.11", "Use 311"),
        ("Edit .env", "Edit env"),
    ],
)
def test_options_names_and_globs_do(one, other):
    assert wording(one) != wording(other)


def test_of_twins_the_one_in_the_chosen_place_moves(soul, project):
    file, team, own = write(project / "AGENTS.md", TWINS), ProjectMemory(project), OnlyMe(project)
    go, python = (line_saying(soul, "Run the tests first.", team, twin).id for twin in (0, 1))
    move(soul, "Run the tests first.", team, own, twin=1)
    assert read(file) == TWINS.removesuffix("- Run the tests first.\n")
    assert soul.memory.text_of(own) == "## Python\n- Run the tests first.\n"
    assert [line_saying(soul, "Run the tests first.", at).id for at in (team, own)] == [go, python]


def test_a_moved_line_keeps_its_date_and_source_and_so_does_its_undo(soul, project, saved):
    move(soul, RULE, ABOUT_YOU, ProjectMemory(project))
    assert saved(RULE, ProjectMemory(project))
    assert story(soul, RULE, ProjectMemory(project)) == [("saved", True), ("moved", True)]
    soul.memory.undo()
    assert saved(RULE, ABOUT_YOU)


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("Never `commit` unless I ask", "- {}\n"),
        (RULE, "\ufeff# Git\r\n\r\n1. Never commit\r\n   unless I ask.\r\n"),
        ("Never commit or push unless I ask.", "- Be brief.\n- {}\n- Never ask twice.\n"),
        ("Do not commit before I have asked.", "- {}\n"),
    ],
)
def test_another_editor_may_reformat_and_reword_it(soul, saved, text, content):
    write(soul.memory.about_you_file, content.format(text))
    assert saved(text, ABOUT_YOU)
    assert story(soul, text, ABOUT_YOU)[-1][1] is False


def test_another_line_in_its_place_has_a_story_of_its_own(soul, saved):
    write(soul.memory.about_you_file, "- Money is cents.\n")
    assert story(soul, "Money is cents.", ABOUT_YOU) == [("added", False)]
    write(soul.memory.about_you_file, f"- Money is cents.\n- {RULE}\n")
    assert saved(RULE, ABOUT_YOU)


@pytest.mark.parametrize("order", ["cut paste", "cut look paste", "paste look cut", "paste cut"])
def test_another_editor_may_cut_and_paste_it(soul, project, saved, order):
    team = ProjectMemory(project)
    for step in [*order.split(), "look"]:
        if step == "look":
            for destination in (team, ABOUT_YOU):
                soul.memory.stories.lines_in(destination)
        elif step == "cut":
            write(soul.memory.about_you_file, "")
        else:
            write(project / "AGENTS.md", f"- {RULE}\n")
    assert saved(RULE, team)


def test_typing_in_soul_is_the_persons(soul, saved):
    document = Document(soul.storage, soul.memory, soul.memory.about_you_file)
    document.edit("- Never commit unless I ask you.\n")
    document.save()
    assert story(soul, "Never commit unless I ask you.", ABOUT_YOU)[-1] == ("reworded", True)


def test_a_story_reaches_a_second_machine_that_has_reworded_the_line(soul, saved, home, tmp_path):
    soul.upkeep.transfer.export(home / "export.jsonl")
    text, places = "Never commit unless I ask first.", (tmp_path / "config", tmp_path / "data")
    with Soul(Locations(tmp_path, {}, *places)) as other:
        write(other.memory.about_you_file, f"- {text}\n")
        assert origin_of(other, text, ABOUT_YOU) is None
        other.upkeep.transfer.import_(home / "export.jsonl")
        assert saved(text, ABOUT_YOU, other)


def test_a_worktrees_other_text_adds_nothing_to_the_story(soul, project, worktree):
    soul.lines.remember(RULE, team := ProjectMemory(project))
    write(worktree / "AGENTS.md", "- Never commit unless I ask first.\n")
    (there,) = soul.memory.stories.lines_in(ProjectMemory(worktree))
    assert there.id == line_saying(soul, RULE, team).id
    assert story(soul, RULE, team) == [("saved", True)]


def test_a_project_that_is_away_loses_no_line(soul, project, home):
    soul.lines.remember(RULE, team := ProjectMemory(project))
    away = project.rename(home / "away")
    assert soul.memory.stories.lines_in(team) == []
    away.rename(project)
    assert story(soul, RULE, team) == [("saved", True)]


def test_a_story_holds_no_secret_and_goes_with_a_forgotten_session(soul, saved, project):
    write(project / "AGENTS.md", f"## {KEY}\n- Push with {KEY}\n")
    ids = [soul.memory.stories.lines_in(ProjectMemory(project))[0].id for _ in range(2)]
    write(soul.memory.about_you_file, "")
    soul.memory.stories.lines_in(ABOUT_YOU)
    soul.upkeep.forget(project=project)
    stored = files_holding(RULE, soul.storage.locations.data)
    assert (ids[0], [name for name in stored if "soul.db" in name]) == (ids[1], [])
    assert files_holding(KEY, soul.storage.locations.data) == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.sampled_from(["- a b", "- a b c", "- A, b.", "## Go", "", "x y z"]), max_size=8))
def test_whatever_a_file_becomes_its_ids_are_distinct_and_then_stay(soul, rows):
    write(soul.memory.file_of(RULES), "\n".join(rows))
    stories = soul.memory.stories
    ids, events = [line.id for line in stories.lines_in(RULES)], stories.events()
    assert len(set(ids)) == len(ids)
    again = [line.id for line in stories.lines_in(RULES)]
    assert (again, stories.events()) == (ids, events)


def test_saying_a_saved_line_again_with_a_reproach_is_a_repeat(soul, home, project, clock):
    soul.lines.remember("Never force push.", ABOUT_YOU)
    ClaudeLog(home, project, start=clock() + 60).turn("I told you never force push!")
    soul.upkeep.scan()
    assert [card.repeat.line.text for card in soul.inbox.pending()] == ["Never force push."]


def test_one_change_creates_and_deletes_files_and_one_undo_takes_it_back(soul, project):
    old, new = write(project / "CLAUDE.md", b"\xef\xbb\xbf- A.\r\n"), project / ".claude/rules/a.md"
    soul.memory.change(Message("Rules"), {new: lambda _: "- A.\n", old: lambda _: None})
    assert (read(new), old.exists()) == ("- A.\n", False)
    soul.memory.undo()
    assert (new.exists(), old.read_bytes()) == (False, b"\xef\xbb\xbf- A.\r\n")


def test_undoing_a_deletion_keeps_what_a_new_file_holds(soul, project):
    file = write(project / "CLAUDE.md", "- A.\n")
    soul.memory.change(Message("Rules"), {file: lambda _: None})
    write(file, "- B.\n")
    soul.memory.undo()
    assert sorted(read(file).splitlines()) == ["- A.", "- B."]
