import json

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.changes.watch import stored_watches
from soul.model.inbox.candidate import Finding, Source
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import ImportedLine
from soul.model.memory.destinations import ABOUT_YOU, OnlyMe, ProjectMemory
from tests.model.briefing.helpers import connect, read, write
from tests.support.logs import ClaudeLog
from tests.support.notes import add_note, note_text, notes_folder

NPM = "Use npm install, never pnpm.\n\n**Why:** The lockfile broke.\n**How to apply:** Everywhere."
SUMMARY = """v1

## User Profile
The user maintains a storefront.

## User preferences
- Keep answers short.
- Never open a pull request unasked.

## General Tips
- The tests need Docker.

## What's in Memory
### shop
- Checkout: payment, refund
"""


@pytest.fixture(autouse=True)
def known(soul, project):
    soul.memory.projects.add(project)


def reports(soul, project=None):
    return {report.note.text: report for report in soul.notes.of(project).reports}


def cards(soul):
    soul.upkeep.catch_up()
    return [(card.content, card.destination) for card in soul.inbox.pending()]


@pytest.mark.parametrize(
    ("body", "text"),
    ids=lambda text: text[:20],
    argvalues=[
        (NPM, "Use npm install, never pnpm."),
        ("Commit in\nsmall steps.\n**Why:** Reviews.", "Commit in small steps."),
        ("Commit in small steps. Why: reviews.", "Commit in small steps."),
        ("# Git\n\nFollow [[commit-style]] here.", "Follow commit-style here."),
        (
            "Before a release:\n\n- run the tests.\n- tag it",
            "Before a release: run the tests; tag it",
        ),
        ("Mind these:\n\n" + "- One more of a long list of traps.\n" * 9, "What it is about"),
        ("## Why\nIt broke.\n## Rule\n**Rule:** Rebase first.", "Rebase first."),
        ("Test with:\n```\nmake test\n```\n- other", "Test with: `make test`"),
        ("- Role: backend\n- Knows Go", "Role: backend; Knows Go"),
        ("Each PR needs a Why: section.", "Each PR needs a Why: section."),
        ("Use `[[ -f x ]]`.", "Use `[[ -f x ]]`."),
        ("Never " * 9000 + "ends.", "What it is about"),
        ("**Why:** It broke once.", "What it is about"),
        ("Rebase first. " + "Then a long aside " * 20 + "ends.", "Rebase first."),
        ("提交信息用中文。\n\n**Why：** 团队习惯。", "提交信息用中文。"),
    ],
)
def test_a_note_is_shown_in_words_that_stand_alone(soul, home, project, body, text):
    add_note(home, project, "rule", body)
    assert list(reports(soul, project)) == [text]


@pytest.mark.parametrize(
    "saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
@pytest.mark.parametrize(
    "front",
    [
        "type: user",
        "metadata:\n  type: user",
        "description: a: b\ntype: User",
        "name: `x` y\ntype: user",
    ],
)
def test_the_type_is_read_wherever_it_stands(soul, home, project, front, saved):
    file = add_note(home, project, "me", "")
    file.write_bytes(saved(f"---\n{front}\n---\nLikes tea.\n\n**Why:** Said so.\n"))
    (report,) = reports(soul, project).values()
    assert (report.note.type, report.note.text, report.note.reason) == (
        "user",
        "Likes tea.",
        "Said so.",
    )


def test_notes_are_held_against_memory_and_against_what_is_loaded(soul, home, project):
    write(soul.memory.about_you_file, "- Use pnpm, never npm.\n")
    write(project / "AGENTS.md", "- Money is integer cents.\n")
    add_note(home, project, "npm", NPM)
    add_note(home, project, "money", "Money is integer cents.", "project")
    add_note(home, project, "lost", "The dashboard is in Grafana.", "reference", hook="")
    found = reports(soul, project)
    assert {text: (r.state, r.unloaded is None) for text, r in found.items()} == {
        "Use npm install, never pnpm.": ("conflict", True),
        "Money is integer cents.": ("saved", True),
        "The dashboard is in Grafana.": ("own", False),
    }
    first = next(iter(found.values()))
    assert first.conflict.destination == ABOUT_YOU
    soul.notes.allow_exception(first, project)
    assert reports(soul, project)[first.note.text].state == "own"
    assert soul.checker.check_file(first.note.file, project)[0].is_dismissed
    soul.memory.undo()
    assert reports(soul, project)[first.note.text].state == "conflict"


def test_a_note_past_the_cut_or_switched_off_is_not_loaded(soul, home, project):
    add_note(home, project, "early", "An early one.")
    index = notes_folder(home, project) / "MEMORY.md"
    write(index, read(index) + "#\n" * 200)
    add_note(home, project, "late", "A late one.")
    found = reports(soul, project)
    assert found["An early one."].unloaded is None
    assert "first 200 lines" in str(found["A late one."].unloaded)
    write(home / ".claude/settings.json", '{"autoMemoryEnabled": false}')
    assert all(report.unloaded for report in reports(soul, project).values())


def test_a_moved_folder_is_read_and_shows_in_every_project(soul, home, project, blog):
    add_note(home, project, "old", "From before the move.")
    write(home / ".claude/settings.json", '{"autoMemoryDirectory": "~/notes"}')
    write(home / "notes/MEMORY.md", "- Be brief with me.\n")
    assert reports(soul, project)["From before the move."].unloaded
    assert {t: r.unloaded for t, r in reports(soul, blog).items()} == {"Be brief with me.": None}


def test_each_agents_notes_are_read_by_its_own_format(soul, home, project):
    write(home / ".codex/config.toml", '[features]\nmemories = true\n[memories]\nversion = "v2"\n')
    write(home / ".codex/memories_v2/memory_summary.md", SUMMARY)
    registry = "# Task Group: shop\nscope: x y\n## Task 1: a\n### keywords\n- k, l\n"
    write(home / ".codex/memories_v2/MEMORY.md", registry + "## User preferences\n- Ask first.\n")
    write(home / ".gemini/projects.json", json.dumps({"projects": {str(project): "shop"}}))
    write(home / ".gemini/tmp/shop/memory/MEMORY.md", "# Notes\n- Port 5544.\n- db.md: seeding\n")
    write(home / ".gemini/tmp/shop/memory/db.md", "Seed before testing.\n")
    write(home / ".openclaw/workspace/USER.md", "# USER.md\n- **Name:**\n- Lives in Oslo.\n")
    write(home / ".openclaw/workspace/memory/2026-01-02.md", "Fixed the till.\n")
    found = reports(soul, project).values()
    assert {(r.note.store.agent, r.note.type, r.note.text) for r in found} == {
        ("codex", "user", "The user maintains a storefront."),
        ("codex", "feedback", "Keep answers short."),
        ("codex", "feedback", "Never open a pull request unasked."),
        ("codex", "", "The tests need Docker."),
        ("codex", "feedback", "Ask first."),
        ("gemini", "", "Port 5544."),
        ("gemini", "", "Seed before testing."),
        ("openclaw", "user", "Lives in Oslo."),
        ("openclaw", "", "Fixed the till."),
    }
    assert [report.note.text for report in found if report.unloaded] == []
    assert {place for _, place in cards(soul)} == {ABOUT_YOU}
    assert len(cards(soul)) == 4
    seen = soul.forecast.sees("codex", project).files
    assert [file.status for file in seen if file.path.name == "memory_summary.md"] == ["loaded"]


def test_of_openclaws_template_only_an_active_directive_is_a_rule(soul, home):
    entries = (("YYYY-MM-DD", "active"), ("2026-01-02", "superseded"), ("2026-02-03", "active"))
    marked = (
        f"<!-- observed: {day} | status: {status} -->\n\n- Prefer {day}.\n\n"
        for day, status in entries
    )
    write(
        home / ".openclaw/workspace/USER.md",
        "# USER.md\n\n- Use one entry each.\n\n" + "".join(marked),
    )
    assert [text for text, _ in cards(soul)] == ["Prefer 2026-02-03."]


def test_the_session_that_wrote_a_note_is_named_unless_it_is_excluded(soul, home, project):
    log = ClaudeLog(home, project).prompt("Upgrade the payment SDK")
    add_note(home, project, "npm", NPM, log=log)
    log.reply("Noted.")
    soul.upkeep.catch_up()
    (report,) = reports(soul, project).values()
    assert report.turn.prompt == "Upgrade the payment SDK"
    soul.memory.projects.update(project, lambda now: replace(now, watched=False))
    assert [report.turn for report in reports(soul, project).values()] == [None]


def test_removing_takes_the_index_line_too_and_is_one_undo(soul, home, project):
    add_note(home, project, "first", "The first one.")
    file, index = add_note(home, project, "npm", NPM), notes_folder(home, project) / "MEMORY.md"
    index.write_bytes(index.read_bytes().replace(b"\n", b"\r\n"))
    before = file.read_bytes(), index.read_bytes()
    assert len(cards(soul)) == 2
    soul.notes.remove(reports(soul)["Use npm install, never pnpm."].note)
    assert (file.exists(), index.read_bytes()) == (
        False,
        "- [first](first.md) — a hook\r\n".encode(),
    )
    assert len(soul.inbox.pending()) == 1
    soul.memory.undo()
    assert (file.read_bytes(), index.read_bytes()) == before
    assert (len(cards(soul)), soul.changes.unseen()) == (2, [])


def test_a_note_that_changed_since_it_was_shown_is_not_removed(soul, home, project):
    file = add_note(home, project, "npm", NPM)
    (report,) = reports(soul).values()
    write(file, note_text("Something else."))
    with pytest.raises(SoulError, match="has changed"):
        soul.notes.remove(report.note)
    assert file.exists()
    assert "npm.md" in read(file.with_name("MEMORY.md"))


@pytest.mark.parametrize("body", [NPM, "Always:\n- use npm\n- not pnpm", "**Why:** It broke."])
def test_rewording_leaves_the_old_words_nowhere(soul, home, project, body):
    file = add_note(home, project, "tool", body, hook="use npm", description="Use npm")
    soul.notes.reword(next(iter(reports(soul).values())).note, "Use yarn: always.")
    (report,) = reports(soul).values()
    assert (report.note.text, report.note.type, report.unloaded) == (
        "Use yarn: always.",
        "feedback",
        None,
    )
    assert "npm" not in read(file) + read(file.with_name("MEMORY.md"))
    assert ("**Why:**" in read(file)) == ("**Why:**" in body)


def test_codex_is_asked_to_keep_to_a_removal_and_openclaw_is_said_to_rewrite(soul, home):
    summary = write(home / ".codex/memories/memory_summary.md", SUMMARY)
    write(home / ".openclaw/workspace/MEMORY.md", "- Deploys are on Fridays.\n")
    soul.notes.remove(reports(soul)["Keep answers short."].note)
    (request,) = (home / ".codex/memories/extensions/ad_hoc/notes").iterdir()
    assert "Keep answers short." in read(request)
    assert read(summary) == SUMMARY.replace("- Keep answers short.\n", "")
    soul.memory.undo()
    assert (read(summary), request.exists()) == (SUMMARY, False)
    news = soul.notes.remove(reports(soul)["Deploys are on Fridays."].note)
    assert "OpenClaw may write it again" in str(news)


def test_only_rules_get_a_card_each_one_and_never_for_the_team(soul, home, project):
    write(project / "AGENTS.md", "- Use pnpm, never npm.\n- Money is integer cents.\n")
    add_note(home, project, "npm", NPM)
    add_note(home, project, "me", "The user never uses npm.", "user")
    add_note(home, project, "money", "Money is integer cents. So it adds up.")
    add_note(home, project, "freeze", "Release freeze until November.", "project")
    files = {path: path.read_bytes() for path in notes_folder(home, project).iterdir()}
    assert dict(cards(soul)) == {
        "Use npm install, never pnpm.": OnlyMe(project),
        "The user never uses npm.": ABOUT_YOU,
    }
    assert {(card.kind.name, card.tier) for card in soul.inbox.pending()} == {("note", "suggested")}
    soul.inbox.decisions.accept([*map(Acceptance.as_offered, soul.inbox.pending())])
    assert cards(soul) == []
    assert {path: path.read_bytes() for path in files} == files


def test_a_card_follows_its_note_and_a_dismissal_outlasts_rewording(soul, home, project):
    file = add_note(home, project, "rule", "Commit in small steps.")
    cards(soul)
    write(file, note_text("Commit after each step."))
    assert [text for text, _ in cards(soul)] == ["Commit after each step."]
    soul.inbox.decisions.dismiss(soul.inbox.pending())
    write(file, note_text("Commit often."))
    assert cards(soul) == []


def test_an_excluded_projects_notes_are_not_stored_until_it_is_watched_again(soul, home, project):
    soul.memory.projects.update(project, lambda now: replace(now, watched=False))
    add_note(home, project, "rule", "Commit in small steps.")
    cards(soul)
    assert soul.storage.database.value("SELECT count(*) FROM candidates") == 0
    soul.memory.projects.update(project, lambda now: replace(now, watched=True))
    assert len(cards(soul)) == 1


def test_old_undecided_fragments_are_cleared(soul, project):
    def fragment(text):
        source = Source("claude", "", soul.storage.clock(), project=project, headless=True)
        kind = ImportedLine("~/.claude/projects/x/memory/a.md")
        return soul.inbox.collector.add(
            Finding(kind, text, ProjectMemory(project), "maybe", source)
        )

    fragment("Why: the lockfile broke.")
    soul.inbox.reword(fragment("Keep the lockfile."), "Always keep the lockfile.")
    assert [text for text, _ in cards(soul)] == ["Always keep the lockfile."]


def test_what_cannot_be_read_is_named_and_stops_nothing_else(soul, home, project, blog):
    soul.memory.projects.add(blog)
    add_note(home, project, "good", "Commit in small steps.")
    (notes_folder(home, project) / "odd.md").mkdir()
    write(notes_folder(home, blog), "A file in the folder's place.")
    for _ in range(2):
        warnings = " ".join(map(str, soul.upkeep.catch_up().warnings))
        assert "odd.md" in warnings
        assert str(notes_folder(home, blog)) in warnings
    assert (len(soul.inbox.pending()), len(soul.notes.of(None).troubles)) == (1, 2)
    watched = stored_watches(soul.storage.database)
    soul.upkeep.lookout.look()
    assert stored_watches(soul.storage.database) == watched  # or each look would cause another


def test_notes_are_searched_and_checked(soul, home, project, blog):
    write(soul.memory.about_you_file, "- Use pnpm, never npm.\n")
    write(project / "src/cart.ts", "")
    file = add_note(home, project, "npm", f"{NPM}\n\nSeed with `src/seed.ts`, see `src/cart.ts`.")
    assert [hit.line.file for hit in soul.search.find("lockfile", project).lines] == [file]
    assert soul.search.find("lockfile", blog).lines == []
    checked = [
        p for f in soul.checker.files_of(project) for p in soul.checker.check_file(f, project)
    ]
    assert [problem.kind for problem in checked] == ["conflict", "dead-path"]


def test_the_editor_agrees_that_a_loaded_note_reaches_its_agent(soul, home, project):
    file = add_note(home, project, "npm", NPM)
    connect(soul, "claude")
    for opened in (file, file.with_name("MEMORY.md")):
        assert [r.agent for r in soul.forecast.reach(opened, file.parent) if r.arrives] == [
            "claude"
        ]


@pytest.mark.parametrize(
    ("index", "left"),
    [
        ("- [A](a.md) — x\n  - [B](b.md)\n  - No Fridays.\n", "  - [B](b.md)\n  - No Fridays.\n"),
        ("[A](a.md) — x\n[B](b.md) — y\nNo Fridays.\n", "[B](b.md) — y\nNo Fridays.\n"),
        ("- [A](a.md#top) — x; [B](b.md) — y\n- No Fridays.\n", "- [B](b.md) — y\n- No Fridays.\n"),
        ("| [[a]] | x |\n| b.md | y |\n\nNo Fridays.\n", "| b.md | y |\n\nNo Fridays.\n"),
        ("- [A](./a.md) — a\n  long one\n- [B](b.md)\n- No Fridays.", "- [B](b.md)\n- No Fridays."),
    ],
)
def test_removing_takes_only_the_notes_own_part_of_the_index(soul, home, project, index, left):
    for name in "ab":
        file = add_note(home, project, name, f"Note {name}.", hook="")
    write(file.with_name("MEMORY.md"), index)
    found = reports(soul)
    assert {text: r.unloaded for text, r in found.items()} == dict.fromkeys(
        ["Note a.", "Note b.", "No Fridays."]
    )
    soul.notes.remove(found["Note a."].note)
    assert read(file.with_name("MEMORY.md")) == left


def test_removing_an_item_takes_its_twins_and_its_own_reason_only(soul, home, project):
    text = "- Run tests.\n\n**Why:** speed\n\n## Other\n\n**Why:** legal\n\n- Run tests.\n"
    index = write(notes_folder(home, project) / "MEMORY.md", text)
    soul.notes.remove(reports(soul)["Run tests."].note)
    assert read(index).split() == ["##", "Other", "**Why:**", "legal"]


def test_a_linked_note_is_not_removed_from_where_it_really_is(soul, home, project):
    real = write(home / "dotfiles/rule.md", note_text("Rebase first."))
    add_note(home, project, "other", "Another.").with_name("rule.md").symlink_to(real)
    with pytest.raises(SoulError, match="is a link"):
        soul.notes.remove(reports(soul)["Rebase first."].note)
    assert real.exists()


def test_a_note_with_a_second_rule_is_not_saved_by_its_first(soul, home, project):
    write(project / "AGENTS.md", "- Use pnpm for installs.\n")
    add_note(home, project, "two", text := "Use pnpm for installs. Never push to main.")
    assert (reports(soul)[text].state, [text for text, _ in cards(soul)]) == ("own", [text])


def test_a_folder_that_an_excluded_project_shares_gives_no_card(soul, home):
    for name in ("客户", "博客"):
        (home / name).mkdir()
        soul.memory.projects.add(home / name)
    soul.memory.projects.update(home / "客户", lambda now: replace(now, watched=False))
    add_note(home, home / "客户", "rule", "Commit in small steps.")
    assert cards(soul) == []


def test_a_secret_in_a_note_is_not_printed_or_copied(soul, home, project):
    token = "ghp_" + "a1B2c3D4" * 4 + "wXyZ"
    write(home / ".codex/memories/memory_summary.md", f"v1\n\n- Deploy with {token} only.\n")
    (report,) = reports(soul).values()
    (hit,) = soul.search.find("deploy", project).lines
    soul.notes.remove(report.note)
    (request,) = (home / ".codex/memories/extensions/ad_hoc/notes").iterdir()
    assert token not in f"{report.to_json()} {hit.line.text} {read(request)}"
