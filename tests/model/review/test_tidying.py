"""Tidying: what a model is given, which edits are refused, and what accepting one does."""

import json
from functools import partial
from itertools import permutations

import pytest

from soul.model.base.messages import SoulError
from soul.model.inbox.decisions import Acceptance
from soul.model.memory.destinations import ABOUT_YOU
from tests.support.logs import ClaudeLog
from tests.support.notes import add_note, notes_folder
from tests.support.repositories import commit, git
from tests.support.tidying import edit, place, propose

SECRET = "ghp_" + "a1B2" * 9
STALE, TWICE, AGAIN = "- Run `npm test`.", "- Prices are in pence.", "- Keep prices in pence."
PUSH, ZONES = "- Never run `git push`.", "- Store all times in UTC."
DATABASE = f"## Database\n\n- Never edit an old migration.\n{ZONES}"
TEAM = f"# Shop\n\n{STALE}\n{TWICE}\n{PUSH}\n{AGAIN}\n\n{DATABASE}\n\n## Style\n\n- Be brief.\n"
PRIVATE = "- My staging box is called heron on the office network."


@pytest.fixture
def project(home, soul):
    folder = home / "code" / "shop"
    files = {"AGENTS.md": TEAM, "db/1.sql": "", "Makefile": "test:\n", ".gitignore": ".env\nout/\n"}
    commit(folder, files)
    (folder / ".env").write_text("KEY=1\n")
    (folder / "CLAUDE.local.md").write_text(f"{PRIVATE}\n{ZONES}\n")
    return folder


@pytest.fixture
def team(project):
    return partial(place, project, "AGENTS.md")


@pytest.fixture
def offer(soul, project):
    return partial(propose, soul, project)


def accept(soul, card):
    soul.inbox.decisions.accept([Acceptance.as_offered(soul.inbox.get(card.id))])


def texts_in(project):
    return {file.name: file.read_bytes() for file in project.rglob("*.md")}


def test_the_model_gets_every_file_with_its_owner_and_facts(soul, home, project, blog):
    (project / "AGENTS.md").write_text(f"{TEAM}- Seed with `db/seed.sql`.\n- Use {SECRET}.\n")
    (blog / "AGENTS.md").write_text("- Write in Polish.\n")
    soul.lines.remember("Answer briefly.", ABOUT_YOU)
    add_note(home, project, "rounding", "Round half up.")
    soul.review.start_tidying(project)
    files = soul.review.next_batch().files
    given = json.dumps(files)
    assert {file["owner"] for file in files} == {"team", "user", "an agent's note"}
    assert ("db/seed.sql" in str(files[0]["facts"]), files[0]["lines"][2]) == (True, [3, STALE])
    assert [words in given for words in ("briefly", "half up", "Polish", SECRET)] == [1, 1, 0, 0]


def test_a_long_file_comes_whole_over_several_batches(soul, project):
    lines = [f"- Rule {number} says something about the till." for number in range(900)]
    (project / "AGENTS.md").write_text("\n".join(lines))
    soul.review.start_tidying(project)
    given = []
    while (batch := soul.review.next_batch()).batch:
        given += [[text for _, text in f["lines"]] for f in batch.files if f["file"] == "AGENTS.md"]
        soul.review.submit_edits(batch.batch, [], "Codex")
    assert (len(given) > 1, [text for part in given for text in part]) == (True, lines)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda at: edit("remove", at(STALE) | {"old": "- Run `yarn`."}), "are not that text"),
        (lambda at: edit("remove", at(STALE) | {"first": 90, "last": 90}), "are not that text"),
        (lambda at: edit("remove", at(STALE) | {"file": "Makefile"}), "not a file of this"),
        (lambda at: edit("remove", at(STALE), reason=" "), "needs a reason"),
        (lambda at: edit("reword", at(TEAM.strip(), "- Be good.")), "rewrites too much"),
        (lambda at: edit("reword", at(STALE, STALE)), "changes nothing"),
        (lambda at: edit("reword", at(STALE, "```sh")), "cut a code block"),
        (lambda at: edit("merge", at(TWICE), at(AGAIN)), "the place that stays"),
        (lambda at: edit("move", at(DATABASE, "- Mind db."), paths=["db/**"]), "keeps the words"),
        (lambda at: edit("move", at(DATABASE), paths=["web/**"]), "paths that match"),
        (lambda at: edit("move", at(DATABASE), paths=["../**"]), "paths that match"),
    ],
)
def test_a_faulty_edit_is_refused_with_its_reason(make, reason, offer, team):
    cards, (refusal,) = offer(make(team))
    assert (cards, reason in refusal) == ([], True)


def test_a_section_that_the_file_links_to_does_not_move(offer, team, project):
    (project / "AGENTS.md").write_text(f"{TEAM}- See [the rules](#database).\n")
    _, (refusal,) = offer(edit("move", team(DATABASE), paths=["db/**"]))
    assert "#database" in refusal


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ({"path": "Makefile", "exists": False}, "false: Makefile exists"),
        ({"path": ".", "text": "npm test", "present": True}, "false: . lacks"),
        ({"path": "../../secret", "exists": True}, "about the project's files"),
        ({"path": "~/secret", "exists": True}, "about the project's files"),
        ({"path": "link", "text": "hush", "present": True}, "about the project's files"),
        ({"path": ".git/config", "exists": True}, "about the project's files"),
        ({"path": ".env", "text": "KEY", "present": True}, "Git ignores"),
        ({"path": "out", "exists": False}, "Git ignores"),
        ({"path": ".", "text": "KEY=1", "present": True}, "false: . lacks"),
    ],
)
def test_evidence_is_true_and_about_the_teams_files(evidence, reason, offer, team, home, project):
    (home / "secret").write_text("hush")
    (project / "link").symlink_to(home / "secret")
    cards, (refusal,) = offer(edit("remove", team(STALE), evidence=[evidence]))
    assert (cards, reason in refusal) == ([], True)


def test_a_tracked_file_is_evidence_whatever_pattern_matches_it(offer, team, project):
    git(project, "add", "-f", ".env")
    (card,), _ = offer(edit("remove", team(STALE), evidence=[{"path": ".env", "exists": True}]))
    assert card.kind.checked == (".env exists",)


def test_private_text_never_enters_a_teams_file(offer, team, project):
    own = place(project, "CLAUDE.local.md", PRIVATE)
    cards, refusals = offer(
        edit("reword", team(STALE, "- Test where the staging box is called heron.")),
        edit("merge", team(STALE, "- Test on heron."), own),
        edit("move", own, paths=["db/**"]),
    )
    assert (cards, len(refusals)) == ([], 3)


def test_a_teams_line_is_not_removed_because_the_person_has_it(offer, team, project):
    own = partial(place, project, "CLAUDE.local.md", ZONES)
    cards, refusals = offer(edit("remove", team(ZONES)), edit("merge", own(ZONES), team(ZONES)))
    assert (cards, len(refusals)) == ([], 2)
    assert offer(edit("merge", team(ZONES, ZONES), own()))[1] == []


def test_a_file_gets_a_dozen_edits_that_do_not_overlap(offer, team, project):
    lines = [f"- Rule {letter} holds." for letter in "abcdefghijklmnopqrstuvwxyz"]
    (project / "AGENTS.md").write_text("\n".join(lines))
    twice = edit("reword", team(lines[0], "- No."))
    removals = [edit("remove", team(line)) for line in lines[:13]]
    cards, refusals = offer(removals[0], twice, *removals[1:])
    assert (len(cards), "overlaps" in refusals[0], "12 edits" in refusals[1]) == (12, True, True)


def test_edits_give_one_result_in_any_order_and_each_is_one_undo_step(soul, offer, team, project):
    before, results = texts_in(project), []
    cards, _ = offer(
        edit("reword", team(STALE, "- Run `make test`.")),
        edit("merge", team(TWICE, TWICE), team(AGAIN)),
        edit("move", team(DATABASE), paths=["db/**"]),
        edit("reword", team(ZONES, "- Store times as UTC.")),
    )
    assert (len(cards), texts_in(project)) == (4, before)
    for order in permutations(cards):
        for card in order:
            accept(soul, card)
        results.append(texts_in(project))
        for _ in order:
            soul.memory.undo()
        assert (texts_in(project), len(soul.inbox.pending())) == (before, 4)
    assert all(result == results[0] for result in results)
    kept, moved = (results[0][name].decode() for name in ("AGENTS.md", "database.md"))
    assert kept.startswith(f"# Shop\n\n- Run `make test`.\n{TWICE}\n{PUSH}\n\n")
    assert ("migration" in kept, kept.endswith("## Style\n\n- Be brief.\n")) == (False, True)
    assert moved.endswith("- Never edit an old migration.\n- Store times as UTC.\n")


def test_only_those_lines_change_in_a_file_as_people_save_it(soul, offer, team, project):
    saved = f"\ufeff{TEAM}- 提交信息用中文。  ".replace("\n", "\r\n").encode()
    (project / "AGENTS.md").write_bytes(saved)
    (card,), _ = offer(edit("remove", team(AGAIN)))
    accept(soul, card)
    assert (project / "AGENTS.md").read_bytes() == saved.replace(f"{AGAIN}\r\n".encode(), b"")


def test_a_card_follows_its_lines_and_lapses_when_they_change(soul, offer, team, project):
    (card,), _ = offer(edit("remove", team(STALE)))
    (project / "AGENTS.md").write_text(f"Hello.\n\n{TEAM}")
    assert [one.kind.places[0].first for one in soul.inbox.pending()] == [5]
    (project / "AGENTS.md").write_text(changed := TEAM.replace("npm", "pnpm"))
    with pytest.raises(SoulError, match="have changed"):
        soul.inbox.decisions.accept([Acceptance.as_offered(card)])
    assert (soul.inbox.pending(), (project / "AGENTS.md").read_text()) == ([], changed)


def test_edits_are_not_accepted_together(soul, offer, team, project):
    cards, _ = offer(edit("remove", team(STALE)), edit("remove", team(AGAIN)))
    soul.inbox.decisions.accept([Acceptance.as_offered(card) for card in cards])
    assert (project / "AGENTS.md").read_text() == TEAM


def test_a_dismissed_edit_stays_dismissed(soul, offer, team):
    soul.inbox.decisions.dismiss(offer(edit("remove", team(STALE)))[0])
    offer(edit("remove", team(STALE), reason="In other words."))
    assert soul.inbox.pending() == []


def test_a_note_with_nothing_left_goes_with_its_line_in_the_index(soul, offer, home, project):
    note = add_note(home, project, "till", "The till was down in May.", "project")
    name = f"~/{note.relative_to(home).as_posix()}"
    (card,), _ = offer(edit("remove", place(project, name, "The till was down in May.")))
    accept(soul, card)
    index = (notes_folder(home, project) / "MEMORY.md").read_text()
    assert (note.exists(), "till" in index) == (False, False)


def test_a_guard_shows_its_slips_and_waits_for_the_person(soul, offer, team, home, project, cli):
    ClaudeLog(home, project).turn("Ship it", runs=["git push"])
    soul.upkeep.scan()
    (card,), _ = offer(edit("guard", team(PUSH), guard={"command": "git push"}))
    assert (card.kind.slips, cli("guard", "list", "--json").json) == (1, [])
    assert cli("accept", card.id).status == 0
    assert [guard["command"] for guard in cli("guard", "list", "--json").json] == ["git push"]


def test_the_commands_open_it_and_show_an_edit_whole(cli, offer, team, project):
    assert cli("review", "start", "--tidy", "--json").json["tidy"]
    (card,), _ = offer(edit("reword", team(STALE, "- Test.")))
    assert f"- {STALE}" in cli("candidates").out
    assert cli("candidates", "--json").json[0]["edit"]["tokensSaved"] > 0
    cli("accept", card.id, "--text", "- Run `make test`.")
    assert (project / "AGENTS.md").read_text() == TEAM.replace("npm", "make")
