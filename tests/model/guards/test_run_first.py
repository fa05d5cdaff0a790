import json
import re
from functools import partial

import pytest
from msgspec.structs import replace

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.messages import SoulError
from soul.model.guards.store import Guard
from tests.model.briefing.helpers import agent_files, connect, disconnect, read, write
from tests.support.hooked import FAILURES, HookedSession
from tests.support.logs import ClaudeLog
from tests.support.repositories import commit, git, repository

LINT = Guard("Run `make lint` before every commit.", "git commit", after=("make lint",))
COMMIT = "git commit -am x"


@pytest.fixture
def project(home):
    folder = home / "code/shop"
    commit(folder, {"a.go": "a", "b.go": "b", "README.md": "", ".gitignore": "build/\n*.log\n"})
    return folder


@pytest.fixture
def session(soul, project):
    soul.guards.add(LINT, None)
    write(project / "a.go", "changed")
    return HookedSession(soul, "claude", project)


def may_commit(session, script=COMMIT):
    return session.run(script).decision is None


@pytest.mark.usefixtures("session")
@pytest.mark.parametrize("agent", AGENT_IDS)
def test_a_commit_waits_for_the_command_and_is_told_which(soul, project, agent):
    session = HookedSession(soul, agent, project)
    refusal = session.run(COMMIT)
    assert (refusal.decision, "Run `make lint` first" in refusal.said) == ("deny", True)
    for look_alike in ("echo make lint", "make -n lint", "make build"):
        session.run(look_alike)
    if agent in FAILURES:
        session.run("make lint", fails=True)
    assert not may_commit(session)
    session.run("make fmt lint 2>&1 | tail", partial(write, project / "b.go", "formatted"))
    assert may_commit(session)


@pytest.mark.parametrize(
    "change",
    [
        lambda at: write(at / "a.go", "chAnged"),
        lambda at: write(at / "b.go", "now too"),
        lambda at: write(at / "新.go", ""),
        lambda at: (at / "b.go").unlink(),
        lambda at: (at / "b.go").rename(at / "c.go"),
        lambda at: git(at, "checkout", "a.go"),
        lambda at: commit(at, {"b.go": "committed by hand"}),
    ],
)
def test_a_change_by_any_means_calls_for_another_run(session, project, change):
    session.run("make lint")
    change(project)
    assert not may_commit(session)
    session.run("make lint")
    assert may_commit(session)


def test_staging_stashing_building_and_a_first_commit_change_nothing(soul, session, project):
    write(project / "b.go", "changed")
    write(project / "new.go", "")
    session.run("make lint")
    write(project / "build/out", "")
    for words in (
        "add -A",
        "stash -q",
        "stash pop -q",
        "commit -qm a a.go",
        "rm -q --cached README.md",
    ):
        git(project, *words.split())
    assert may_commit(HookedSession(soul, "codex", project))


@pytest.mark.parametrize(
    ("script", "passes"),
    [
        ("make lint && git add -A && git commit", True),
        ("make lint 2>&1 | tee out.txt; echo done > a.log; git commit", True),
        ("make lint && echo Fix > m.txt && git commit -F m.txt", True),
        ("make lint && rm -rf gone.tmp && find . -name x -exec rm {} + && git commit", True),
        ("git commit --dry-run", True),
        ("make lint && echo a | tee a.go && git commit", False),
        ("git commit && make lint", False),
        ("make lint && sed -i s/a/b/ a.go && git commit", False),
        ("make -C ../blog lint && git commit", False),
    ],
)
def test_one_call_is_read_in_order(session, home, script, passes):
    repository(home / "code/blog")
    assert may_commit(session, script) is passes


def test_a_run_counts_only_for_its_own_checkout(session, home, project):
    git(project, "worktree", "add", "-q", home / "fix")
    session.run("cd ../../fix && make lint")
    assert (may_commit(session), may_commit(session, "git -C ~/fix commit")) == (False, True)


def test_it_can_be_limited_to_some_files_and_take_one_of_several_commands(soul, project):
    after = ("make check", "gofmt -w && go vet")
    soul.guards.add(replace(LINT, after=after, if_changed=("*.go",)), project)
    session = HookedSession(soul, "claude", project)
    write(project / "README.md", "Words.")
    assert may_commit(session)
    write(project / "a.go", "changed")
    session.run("gofmt -w .")
    assert "`make check` or `gofmt -w && go vet`" in session.run(COMMIT).said
    session.run("go vet ./...")
    write(project / "README.md", "More words.")
    assert may_commit(session)


@pytest.mark.parametrize(
    ("wanted", "script", "counts"),
    [
        ("go test ./...", "go test -timeout 60s ./...", True),
        ("npm test", "npm run test", True),
        ("cargo fmt --check", "cargo fmt -- --check", True),
        ("cd web && pnpm build", "pnpm -C web build", True),
        ("make lint || make check", 'cd "$(git rev-parse --show-toplevel)" && make check', True),
        ("go test ./...", "go test ./cart", False),
        ("make lint", "make lint && sed -i s/a/b/ a.go", False),
    ],
)
def test_the_first_command_has_many_spellings(soul, project, wanted, script, counts):
    soul.guards.add(replace(LINT, after=(wanted,)), None)
    session = HookedSession(soul, "claude", project)
    session.run(script)
    write(project / "message.txt", "Fix.")
    assert may_commit(session, "git commit -F message.txt") is counts


def test_only_the_files_in_the_commit_call_for_it(soul, project):
    soul.guards.add(replace(LINT, if_changed=("*.mod, *.go",)), None)
    session = HookedSession(soul, "claude", project)
    write(project / "scratch.go", "")
    git(project, "add", write(project / "README.md", "Words."))
    assert may_commit(session)
    write(project / "a.go", "changed")
    passing = ("git commit", "git add README.md && git commit")
    refused = (COMMIT, "git commit a.go", "git add -A; git commit", "git add . && git commit")
    assert [may_commit(session, script) for script in passing + refused] == [True] * 2 + [False] * 4


def test_it_works_in_a_folder_without_git(soul, home):
    folder = write(home / "site/index.html", "a").parent
    soul.guards.add(Guard("Build before you deploy.", "./deploy.sh", after=("make",)), None)
    session = HookedSession(soul, "claude", folder)
    session.run("make")
    assert may_commit(session, "./deploy.sh")
    write(folder / "index.html", "b")
    assert not may_commit(session, "./deploy.sh")


def test_a_command_cannot_wait_for_itself(soul):
    with pytest.raises(SoulError, match="cannot wait for itself"):
        soul.guards.add(replace(LINT, after=("git commit -n",)), None)


def test_history_says_in_how_many_commits_it_was_followed(soul, home, project):
    log = ClaudeLog(home, project)
    log.turn("Followed", writes=["a.go"], runs=["make lint", COMMIT])
    log.turn("Checked", writes=["a.go"], runs=["make lint"]).turn("In the next turn", runs=[COMMIT])
    log.prompt("Edited later").run("make lint").write(project / "a.go").run(COMMIT).reply("Done.")
    log.prompt("Again").run("make lint").run("echo a > a.go").run("make lint").run(COMMIT)
    log.prompt("Failed").write(project / "a.go").run("make lint", "Exit code 2", failed=True)
    log.run(COMMIT).reply("Done.").turn("Elsewhere", runs=["cd /tmp/x && git commit"])
    long = f"git add {'README.md ' * 50} && git commit -m '{'Words. ' * 50}'"
    ClaudeLog(home, project).turn("Forgotten", writes=["README.md"], runs=[long, "git commit -h"])
    soul.upkeep.scan()
    assert str(soul.guards.habit(LINT, project).message) == "Followed in 3 of 6 commits"
    missed = {call.request for call in soul.guards.evidence.past_calls(LINT, project)}
    assert missed == {"Edited later", "Failed", "Forgotten"}
    assert soul.guards.habit(replace(LINT, if_changed=("*.go",)), project).occasions == 5


@pytest.mark.parametrize("agent", AGENT_IDS)
def test_the_hook_after_a_call_is_there_only_while_needed_and_costs_no_trust(soul, agent):
    def has_it():
        words = rf"hook\W+{agent}\W+after".encode()  # on Windows they can be a list
        return any(re.search(words, raw or b"") for raw in agent_files(soul).values())

    soul.memory.about_you_file.parent.mkdir(parents=True)
    write(soul.memory.about_you_file, f"- {LINT.rule}\n")
    untouched = {path: raw for path, raw in agent_files(soul).items() if raw}
    state, before = connect(soul, agent).state, agent_files(soul)
    assert has_it() is (agent == "codex")
    guard = soul.guards.add(LINT, None)
    assert has_it() is (agent not in ("opencode", "openclaw"))  # whose plugins have it all along
    assert soul.connections.status(agent).state == state
    soul.guards.remove(guard.id)
    assert agent_files(soul) == before
    soul.memory.undo()
    disconnect(soul, agent)
    assert {path: raw for path, raw in agent_files(soul).items() if raw} == untouched


def test_a_codex_without_that_hook_needs_repair_only_for_such_a_guard(soul, home):
    connect(soul, "codex")
    hooks = json.loads(read(path := home / ".codex/hooks.json"))
    del hooks["hooks"]["PostToolUse"]
    write(path, json.dumps(hooks))
    assert not soul.connections.status("codex").needs_repair
    guard = soul.guards.add(LINT, None)
    assert "Connect Codex again" in str(*soul.connections.guard_gaps(guard, None))
