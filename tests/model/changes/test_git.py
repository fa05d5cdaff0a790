import pytest

from soul.model.memory.destinations import ProjectMemory
from tests.model.briefing.helpers import read, write
from tests.model.changes.conftest import RULES
from tests.support.repositories import git

NEVER, SWALLOW = "Never swallow errors in handlers.", "Swallow errors in handlers."


@pytest.fixture(params=["running", "closed"])
def meanwhile(request, repo):
    """A look between two steps, which happens only while Soul runs."""
    return repo.look if request.param == "running" else list


@pytest.fixture
def push(repo, home):
    """Commits an edit in a teammate's clone, which the repository pulls from."""
    theirs = home / "theirs"
    git(home, "clone", "--quiet", repo.root, theirs)
    repo.git("remote", "add", "origin", theirs)

    def push(old, new, branch="main"):
        git(theirs, "checkout", "--quiet", "-B", branch)
        write(theirs / "AGENTS.md", read(theirs / "AGENTS.md").replace(old, new))
        git(theirs, "commit", "--quiet", "--all", "-m", "Edit", "--author=维护者 <m@example.com>")
        repo.git("fetch", "--quiet", "origin")
        return git(theirs, "rev-parse", "HEAD").strip()

    return push


@pytest.mark.parametrize("how", ["--ff-only", "--no-rebase", "--rebase"])
def test_a_pull_is_one_item_with_its_commit(soul, repo, push, how):
    if how != "--ff-only":
        soul.lines.remember("Round half up.", ProjectMemory(repo.root), "Money")
        repo.commit("Mine", "Me")
    own = read(repo.file)
    push("# shop\n", "# shop\n- Use tabs.\n")
    last = push(NEVER, SWALLOW)
    repo.git("pull", "--quiet", how, "origin", "main")
    (change,) = repo.look()
    assert (change.delta.removed, change.delta.added) == ((NEVER,), ("Use tabs.", SWALLOW))
    assert change.to_json()["by"] == {"kind": "commit", "commit": last, "author": "维护者"}
    soul.changes.revert(change)
    assert read(repo.file) == own


def test_a_branch_switch_gives_nothing(repo, push, meanwhile):
    push(NEVER, SWALLOW, "lax")
    for branch in ("lax", "main", "origin/lax", "main", "lax"):
        repo.git("checkout", "--quiet", branch)
        assert meanwhile() == []
    assert repo.look() == []


def test_an_edit_after_a_switch_is_shown_without_the_switch(repo, push, meanwhile):
    push(NEVER, SWALLOW, "lax")
    repo.git("checkout", "--quiet", "lax")
    meanwhile()
    repo.edit_in(repo.session(), "pnpm test", "npm test").reply("Done.")
    assert repo.news() == [("agent", ("pnpm test",), ("npm test",))]


def test_a_rebase_gives_nothing(soul, repo, push, meanwhile):
    repo.git("checkout", "--quiet", "-b", "work")
    soul.lines.remember("Round half up.", ProjectMemory(repo.root), "Money")
    repo.commit("Mine")
    push(NEVER, SWALLOW)
    assert meanwhile() == []
    repo.git("rebase", "--quiet", "origin/main")
    assert (SWALLOW in read(repo.file), repo.look()) == (True, [])


def test_nothing_is_said_in_the_middle_of_a_conflict(soul, repo, push):
    soul.storage.files.update(repo.file, lambda text: text.replace(NEVER, "Never hide errors."))
    repo.commit("Mine")
    push(NEVER, SWALLOW)
    with pytest.raises(Exception, match="rebase"):
        repo.git("rebase", "origin/main")
    assert ("<<<<" in read(repo.file), repo.look()) == (True, [])
    repo.git("rebase", "--abort")
    assert repo.look() == []


@pytest.mark.parametrize("back", ["pop", "apply"])
def test_a_stash_gives_nothing(soul, repo, push, meanwhile, back):
    soul.lines.remember("Round half up.", ProjectMemory(repo.root), "Money")
    write(repo.root / "GEMINI.md", "- Not committed.\n")
    push(NEVER, SWALLOW, "lax")
    repo.look()
    repo.git("stash", "--quiet", "--include-untracked")
    assert (read(repo.file), meanwhile()) == (RULES, [])
    repo.git("checkout", "--quiet", "lax")
    assert meanwhile() == []
    repo.git("stash", back, "--quiet")
    assert repo.look() == []


def test_a_stash_of_other_files_hides_no_edit(repo):
    write(repo.root / "cart.ts", "")
    repo.git("add", "cart.ts")
    repo.git("stash", "--quiet")
    repo.edit(NEVER, SWALLOW)
    assert repo.news() == [("unknown", (NEVER,), (SWALLOW,))]


def test_a_committed_edit_is_the_agents_or_else_the_commits(soul, repo):
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    repo.commit("By the agent")
    repo.edit("pnpm test", "npm test")
    commit = repo.commit("By hand")
    assert {(c.author.kind, c.author.commit) for c in repo.look()} == {
        ("agent", ""),
        ("commit", commit),
    }


def test_what_was_seen_on_a_branch_is_no_news_when_it_is_merged(soul, repo, meanwhile):
    repo.git("checkout", "--quiet", "-b", "work")
    repo.edit(NEVER, SWALLOW)
    soul.changes.keep(repo.look())
    soul.lines.remember("Round half up.", ProjectMemory(repo.root), "Money")
    repo.commit("Mine")
    repo.git("checkout", "--quiet", "main")
    assert meanwhile() == []
    repo.git("merge", "--quiet", "work")
    assert repo.look() == []


def test_an_unseen_change_waits_on_its_branch(repo, meanwhile):
    repo.git("checkout", "--quiet", "-b", "work")
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    repo.commit("By the agent")
    meanwhile()
    repo.git("checkout", "--quiet", "main")
    assert repo.look() == []
    repo.git("checkout", "--quiet", "work")
    assert repo.news() == [("agent", (NEVER,), (SWALLOW,))]


def test_a_hard_reset_that_drops_a_saved_line_is_shown_and_a_soft_one_is_not(soul, repo):
    soul.lines.remember("Round half up.", ProjectMemory(repo.root), "Money")
    repo.commit("Mine")
    repo.look()
    repo.git("reset", "--quiet", "HEAD~1")
    repo.edit(NEVER, SWALLOW)
    assert repo.news() == [("unknown", (NEVER,), (SWALLOW,))]
    repo.git("reset", "--quiet", "--hard")
    assert repo.news() == [("unknown", ("Round half up.",), ())]


def test_a_lines_story_runs_through_souls_record_and_git(soul, repo):
    def story(row=3):
        steps = soul.line_stories.of(repo.file, row, repo.root)
        return [(step.author.kind, step.delta.removed, step.delta.added) for step in steps]

    assert story() == [("commit", (), (NEVER,))]
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    repo.look()
    repo.commit("By the agent")
    typed = "Swallow no errors in handlers."
    soul.storage.files.update(repo.file, lambda text: text.replace(SWALLOW, typed), "typed")
    told = [
        ("you", (SWALLOW,), (typed,)),
        ("agent", (NEVER,), (SWALLOW,)),
        ("commit", (), (NEVER,)),
    ]
    assert story() == told
    repo.look()
    assert story() == told
    named = soul.line_stories.authors_of_versions(repo.file)
    versions = soul.storage.versions.of(repo.file)
    assert [[a.kind for a in named.get(v.saved_at, [])] for v in versions] == [
        ["you"],
        ["agent"],
        [],
    ]


def test_git_tells_the_story_of_a_line_that_is_older_than_soul(soul, blog):
    git(blog, "init", "--quiet")
    for text in (f"- {NEVER}\n", f"# Blog\n* {NEVER}\n", f"# Blog\n* {SWALLOW}\n"):
        file = write(blog / "AGENTS.md", text)
        git(blog, "add", "--all")
        git(blog, "commit", "--quiet", "-m", "Edit")
    steps = soul.line_stories.of(file, 1, blog)
    assert [(s.delta.removed, s.delta.added) for s in steps] == [
        ((NEVER,), (SWALLOW,)),
        ((), (NEVER,)),
    ]
    assert steps[1].author.commit == git(blog, "rev-parse", "HEAD~2").strip()


def test_an_old_stash_hides_no_agents_edit_and_a_stashed_edit_shows_once_it_is_back(soul, repo):
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    repo.git("stash", "--quiet")
    assert repo.look() == []
    repo.git("stash", "apply", "--quiet")
    soul.changes.revert(*repo.look())
    repo.edit_in(repo.session(), NEVER, SWALLOW).reply("Done.")
    assert repo.news() == [("agent", (NEVER,), (SWALLOW,))]


def test_a_branch_without_the_file_gives_nothing(repo):
    repo.edit(NEVER, SWALLOW)
    repo.commit("Mine")
    repo.look()
    repo.git("switch", "--quiet", "--orphan", "pages")
    assert repo.look() == []
    write(repo.root / "index.html", "")
    repo.commit("Start")
    assert repo.look() == []


def test_a_pulled_lines_story_names_its_own_commit(soul, repo, push):
    own = push(NEVER, SWALLOW)
    push("pnpm test", "npm test")
    repo.git("pull", "--quiet", "origin", "main")
    repo.look()
    newest, oldest = soul.line_stories.of(repo.file, 3, repo.root)
    assert (newest.author.commit, oldest.delta.added) == (own, (NEVER,))
