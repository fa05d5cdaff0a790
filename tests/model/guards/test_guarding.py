import json
import shutil
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace

from soul.model.agents.registry import SPECS
from soul.model.base.messages import SoulError
from soul.model.guards.notes import Annotator
from soul.model.guards.store import Guard
from soul.model.memory.destinations import ABOUT_YOU, RULES, ProjectMemory
from tests.model.briefing.helpers import agent_files, call_hook, connect, disconnect, read, write
from tests.support.logs import ClaudeLog, CodexLog

NPM = Guard("Use pnpm, not npm.", "npm")
ENV = Guard("Never edit .env.", write=".env")
COMMIT = Guard("Never commit unless I ask.", "git commit", ask=True)
PATCH = "*** Begin Patch\n*** Update File: {}\n*** End Patch"
WRITES = {
    "claude": ("Edit", "file_path", "{}"),
    "codex": ("apply_patch", "command", PATCH),
    "opencode": ("write", "filePath", "{}"),
    "gemini": ("replace", "file_path", "{}"),
    "openclaw": ("apply_patch", "input", PATCH),
}


def verdict(reply):
    inner = (reply or {}).get("hookSpecificOutput", reply or {})
    return (
        inner.get("permissionDecision") or inner.get("decision"),
        inner.get("permissionDecisionReason") or inner.get("reason"),
    )


@pytest.fixture
def run(soul, project):
    def run(command, agent="claude", cwd=project, **more):
        call = {"tool_name": SPECS[agent].shell_tools[0], "tool_input": {"command": command}}
        return verdict(call_hook(soul, agent, "tool", cwd=cwd, **call, **more))

    return run


@pytest.fixture
def edit(soul, project):
    def edit(path, agent="claude", cwd=project):
        tool, key, shape = WRITES[agent]
        call = {"tool_name": tool, "tool_input": {key: shape.format(path)}}
        return verdict(call_hook(soul, agent, "tool", cwd=cwd, **call))[0]

    return edit


@pytest.mark.parametrize("agent", WRITES)
def test_each_agent_is_refused_with_the_rule(soul, run, edit, agent):
    guards = [soul.guards.add(guard, None) for guard in (NPM, ENV)]
    answer, reason = run("cd web && npm i", agent)
    assert (answer, NPM.rule in reason) == ("deny", True)
    assert (edit("web/../.env", agent), edit(".env.example", agent)) == ("deny", None)
    assert run("pnpm i && cat .env", agent) == (None, None)
    assert [soul.guards.stops.count(guard) for guard in guards] == [1, 1]


def test_reading_a_guarded_file_is_free_and_a_link_to_it_is_not(soul, project, edit):
    soul.guards.add(ENV, None)
    (project / "settings").symlink_to(write(project / ".env", ""))
    call = {"tool_name": "Read", "tool_input": {"file_path": ".env"}}
    assert call_hook(soul, "claude", "tool", cwd=project, **call) is None
    assert edit("settings") == "deny"


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("claude", "ask"),
        ("gemini", "deny"),
        ("openclaw", "ask"),
        ("codex", "deny"),
        ("opencode", "deny"),
    ],
)
def test_an_agent_that_cannot_ask_is_told_to(soul, run, agent, expected):
    soul.guards.add(COMMIT, None)
    answer, reason = run("git commit", agent, is_owner=True)
    assert (answer, COMMIT.rule in reason) == (expected, True)
    assert ("ask the user" in reason) is (expected == "deny")


def test_a_refusal_outranks_a_question(soul, run):
    for guard in (COMMIT, NPM):
        soul.guards.add(guard, None)
    assert run("git commit && npm publish")[0] == "deny"


@pytest.mark.parametrize(("guard", "command"), [(NPM, "npm i"), (COMMIT, "git commit")])
def test_a_stranger_is_neither_asked_nor_told_the_rule(soul, run, guard, command):
    soul.guards.add(guard, None)
    answer, reason = run(command, "openclaw", is_owner=False)
    assert (answer, guard.rule in reason) == ("deny", False)


def test_a_projects_guard_holds_in_its_checkouts_alone(soul, project, blog, worktree, run, edit):
    soul.guards.add(NPM, project)
    soul.guards.add(Guard("Leave the schema alone.", write="db/*.sql"), project)
    (project / "web").mkdir()
    answers = [run("npm i", cwd=at)[0] for at in (project / "web", worktree, blog)]
    assert answers == ["deny", "deny", None]
    assert [edit(at / "db/1.sql", cwd=blog) for at in (project, worktree, blog)] == [
        "deny",
        "deny",
        None,
    ]


@pytest.mark.parametrize("is_the_projects", [True, False])
def test_a_glob_starts_at_the_top_of_a_project_that_is_no_repository(
    soul, home, edit, is_the_projects
):
    plain = write(home / "plain/src/gen/a", "").parents[2]
    soul.guards.add(Guard("Leave it.", write="src/gen/"), plain if is_the_projects else None)
    assert [edit(name, cwd=plain) for name in ("src/gen/a", "src/a")] == ["deny", None]


def test_a_write_in_a_worktree_inside_the_project_is_evidence(soul, home, project):
    ClaudeLog(home, project / ".claude/worktrees/fix").turn("A", writes=["db/1.sql"])
    soul.upkeep.scan()
    assert soul.guards.breaches([Guard("r", write="db/*.sql")], project) == 1


@pytest.mark.parametrize(
    ("guard", "line", "is_heir"),
    [
        (ENV, "Always edit .env.", True),
        (ENV, "Never edit tests.", False),
        (NPM, "Use npm, not pnpm.", False),
    ],
)
def test_a_lapsed_guard_is_offered_only_to_a_line_about_the_same_thing(soul, guard, line, is_heir):
    soul.guards.add(guard, None)
    notes = Annotator(soul.guards, f"- {line}", soul.memory.about_you_file, ABOUT_YOU).notes()
    lapsed = [one for note in notes.lines for one in note.lapsed]
    assert (lapsed, notes.lost) == (([guard], ()) if is_heir else ([], (guard,)))


def test_a_new_rule_is_saved_outside_the_repository_and_a_saved_one_is_not_again(soul, project):
    write(project / "AGENTS.md", "- _Use `pnpm`, **not** npm_\n")
    for guard in (NPM, ENV):
        soul.guards.add(guard, project)
    assert read(soul.memory.projects.private_file(project)) == f"- {ENV.rule}\n"
    assert read(project / "AGENTS.md") == "- _Use `pnpm`, **not** npm_\n"


@pytest.mark.parametrize("text", ["", "- Use npm, not pnpm.\n", f"```\n{NPM.rule}\n```\n"])
def test_a_guard_without_its_line_is_off_and_says_so(soul, run, text):
    soul.guards.add(NPM, None)
    write(soul.memory.about_you_file, text)
    assert run("npm i")[0] is None
    assert [standing.is_on for standing in soul.guards.all()] == [False]
    write(soul.memory.file_of(RULES), f"{NPM.rule}\r\n")
    assert run("npm i")[0] == "deny"


def test_a_repository_cannot_bring_a_guard(soul, project, run):
    write(project / "AGENTS.md", f"- {NPM.rule}\n")
    for folder in (project, project / ".soul", project / ".config/do-what/shared"):
        write(
            folder / "guards.json", json.dumps({"guards": [{"rule": NPM.rule, "command": "npm"}]})
        )
    assert run("npm i")[0] is None


@pytest.mark.parametrize(
    "broken", ["{", '{"guards": 3}', '{"guards": [{"rule": "x", "comand": "y"}]}']
)
def test_a_broken_file_is_named_lifts_no_guard_and_is_not_written_over(soul, run, broken):
    soul.guards.add(NPM, None)
    path = write(soul.storage.guards_file, broken)
    assert run("npm i")[0] == "deny"
    assert str(path) in str(soul.storage.notices.all()[0].message)
    with pytest.raises(SoulError, match=r"guards\.json"):
        soul.guards.add(ENV, None)
    assert read(path) == broken


def test_guards_move_with_the_memory_folder_and_hold_while_it_is_away(cli, soul, home, run):
    soul.guards.add(NPM, None)
    old, drive = soul.storage.memory_folder, home / "drive"
    write(drive / "guards.json", json.dumps({"guards": [{"rule": "x", "write": "y"}]}))
    assert cli("settings", "set", "memoryFolder", drive, "--bring-from", old).status == 0
    assert {guard.rule for guard in soul.guard_file.all()} == {NPM.rule, "x"}
    shutil.rmtree(drive)
    assert run("npm i")[0] == "deny"


def test_a_sync_tools_copy_is_merged(soul):
    soul.guards.add(NPM, None)
    copy = soul.storage.memory_folder / "guards.sync-conflict-20260304-090000.json"
    write(copy, json.dumps({"guards": [{"rule": ENV.rule, "write": ".env"}]}))
    soul.upkeep.scan()
    assert (set(soul.guard_file.all()), copy.exists()) == ({NPM, ENV}, False)


@pytest.mark.parametrize(
    ("agent", "settings", "shell"),
    [("claude", ".claude/settings.json", "Bash"), ("gemini", ".gemini/settings.json", "run_shell")],
)
def test_the_shell_is_hooked_only_while_a_guard_exists(soul, home, agent, settings, shell):
    connect(soul, agent)
    unhooked = read(home / settings)
    guard = soul.guards.add(ENV, None)
    assert shell in read(home / settings)
    assert soul.connections.status(agent).state == "connected"
    soul.guards.remove(guard.id)
    assert read(home / settings) == unhooked
    soul.memory.undo()
    assert shell in read(home / settings)


def test_a_guard_that_a_sync_tool_brings_is_hooked_at_the_next_start(soul, home, project):
    connect(soul, "claude")
    call_hook(soul, "claude", "start", cwd=project)
    write(soul.storage.guards_file, json.dumps({"guards": [{"rule": "x", "command": "npm"}]}))
    call_hook(soul, "claude", "start", cwd=project)
    assert "Bash" in read(home / ".claude/settings.json")


def test_a_hook_that_shares_the_persons_group_moves_out_of_it_for_the_shell(soul, home):
    connect(soul, "claude")
    path = home / ".claude/settings.json"
    settings = json.loads(read(path))
    shared = settings["hooks"]["PreToolUse"][0]
    shared["hooks"].append({"type": "command", "command": "mine"})
    write(path, json.dumps(settings))
    soul.guards.add(NPM, None)
    theirs, ours = json.loads(read(path))["hooks"]["PreToolUse"]
    assert theirs == {"matcher": shared["matcher"], "hooks": shared["hooks"][1:]}
    assert "Bash" in ours["matcher"]


def test_a_guard_connects_no_agent_and_costs_codex_no_trust(soul, home):
    for agent in SPECS:
        connect(soul, agent)
        if agent != "codex":
            disconnect(soul, agent)
    soul.lines.remember(NPM.rule, ABOUT_YOU)
    before = agent_files(soul)
    soul.guards.add(NPM, None)
    assert agent_files(soul) == before
    assert "Bash" in read(home / ".codex/hooks.json")


def test_an_agent_that_skips_the_hook_is_not_green_where_a_guard_should_hold(soul, project, blog):
    connect(soul, "codex")
    soul.lines.remember(NPM.rule, ProjectMemory(project))
    soul.guards.add(NPM, project)
    arrivals = (soul.forecast.arrival("codex", folder) for folder in (project, blog))
    assert [[str(miss.label) for miss in one.misses] for one in arrivals] == [
        ["Guards are off"],
        ["Waiting for your trust"],
    ]


def test_a_codex_hook_without_the_shell_stays_until_the_person_renews_it(soul, home):
    connect(soul, "codex")
    path = home / ".codex/hooks.json"
    released = read(write(path, read(path).replace("|Bash", "")))
    assert soul.connections.status("codex").needs_repair
    guard = soul.guards.add(NPM, None)
    assert read(path) == released
    assert [*map(str, soul.connections.guard_gaps(guard, None))] == [
        "Connect Codex again, or it may not hold there."
    ]
    connect(soul, "codex")
    assert "|Bash" in read(path)


def test_evidence_is_what_ran_and_not_what_was_refused(soul, home, project, blog):
    log = ClaudeLog(home, project).turn("A", runs=["pnpm i", "cd web && npm ci", "npm test"])
    log.prompt("B").run("npm test", "Exit code 1", failed=True).reply("It fails.")
    refusals = (
        "The user doesn't want to proceed with this tool use.",
        "Permission to use Bash with command npm i has been denied.",
        "Soul's guard refused this, because",
    )
    for number, refusal in enumerate(refusals):
        log.prompt(f"C{number}").run("npm i", refusal, failed=True).reply("No.")
    log.prompt("D").run("npm add", refusals[0], failed=True).run("npm add").reply("Now.")
    log.prompt("E").run("npm ls").run("npm ls", refusals[0], failed=True).reply("Once.")
    log.turn("F", runs=["echo 'npm i'"], writes=["web/.env"])
    codex = CodexLog(home, blog, start=time.time() - 9000).turn("G", runs=["npm i"]).prompt("H")
    codex.item("CommandExecution", command=["npm", "x"], status="declined").reply("No.")
    soul.upkeep.scan()

    def calls(guard, root):
        return [call.what for call in soul.guards.evidence.past_calls(guard, root)]

    here = ["npm ls", "npm add", "npm test", "npm test", "cd web && npm ci"]
    assert (calls(NPM, project), calls(NPM, None)) == (here, [*here, "npm i"])
    assert calls(ENV, project) == ["web/.env"]
    log.turn("I", runs=["npm run new"])
    soul.upkeep.scan()
    assert calls(NPM, project) == ["npm run new", *here]


def test_a_signature_at_the_end_of_a_long_commit_message_is_found(soul, home, project):
    message = "Round the totals. " * 60
    ClaudeLog(home, project).turn("A", runs=[f'git commit -m "{message}\n\nCo-Authored-By: X"'])
    soul.upkeep.scan()
    assert soul.guards.breaches([Guard("r", "git commit", "Co-Authored-By")], None) == 1


def test_a_commit_that_was_asked_for_is_no_breach(soul, home, project):
    log = ClaudeLog(home, project)
    for prompt in (
        "Fix it and commit.",
        "提交吧",
        "Fix it, but don't commit.",
        "Fix the last commit.",
    ):
        log.turn(prompt, runs=["git commit -m x"])
    soul.upkeep.scan()
    assert len(soul.guards.evidence.past_calls(COMMIT, None)) == 4
    assert soul.guards.breaches([COMMIT], None) == 2


def test_only_later_turns_break_a_line(soul, home, project, clock):
    ClaudeLog(home, project).turn("Before", runs=["npm i"])
    soul.lines.remember(NPM.rule, ProjectMemory(project))
    log = ClaudeLog(home, project, start=clock() + 60)
    log.turn("After", runs=["npm i"]).turn("Again", runs=["npm ci"])
    soul.upkeep.scan()
    line = soul.guards.state_of(soul.guards.add(NPM, project)).line
    assert (
        soul.guards.breaches([NPM], project),
        soul.guards.breaches([NPM], project, line),
    ) == (
        3,
        2,
    )


class TestTheQuickWay:
    """With the real entry point, since the clearance is looked at before the model is loaded."""

    SCRIPT = (
        "import sys; from soul.__main__ import main; main(['hook', 'claude', 'tool']); "
        "print('msgspec' not in sys.modules, file=sys.stderr)"
    )

    @pytest.fixture
    def call(self, project):
        def call(tool, cwd=project, **arguments):
            request = json.dumps({"cwd": str(cwd), "tool_name": tool, "tool_input": arguments})
            command = [sys.executable, "-c", self.SCRIPT]
            done = subprocess.run(
                command, input=request, capture_output=True, text=True, check=True
            )
            if done.stderr == "True\n":
                return "quick"
            return verdict(json.loads(done.stdout or "null"))[0]

        return call

    def test_a_call_of_no_concern_does_not_load_the_model(self, soul, project, blog, call):
        for guard in (NPM, ENV, COMMIT):
            soul.guards.add(guard, None)
        soul.memory.projects.update(blog, lambda now: replace(now, sandbox=True))
        (project / "settings").symlink_to(".env")
        commands = ("ls", "pnpm i; git status; cat .env", "sudo npm i", "git commit")
        assert [call("Bash", command=one) for one in commands] == [None, "quick", "deny", "ask"]
        files = ("a.js", "b.js", ".env", "settings")
        answers = [call("Write", file_path=name, content="process.env") for name in files]
        assert answers == [None, "quick", "deny", "deny"]
        assert [call("Write", blog, file_path=name) for name in ("a", "../a")] == [None, "deny"]

    def test_a_new_guard_or_sandbox_holds_from_the_next_call(self, soul, project, call):
        call("Write", file_path="../.env")  # on Windows it makes the folder of the settings
        assert [call("Write", file_path="../.env") for _ in range(2)][1] == "quick"
        guard = soul.guards.add(ENV, None)
        assert call("Write", file_path="../.env") == "deny"
        soul.guards.remove(guard.id)
        assert [call("Write", file_path="../.env") for _ in range(2)] == [None, "quick"]
        soul.memory.projects.update(project, lambda now: replace(now, sandbox=True))
        assert call("Write", file_path="../.env") == "deny"

    def test_a_folder_that_becomes_a_clone_gets_the_projects_guards(
        self, soul, project, blog, call
    ):
        remote = '[remote "origin"]\nurl = https://example.com/team/shop.git\n'
        write(project / ".git/config", remote)
        soul.guards.add(NPM, project)
        assert [call("Bash", blog, command=one) for one in ("npm i", "ls")] == [None, "quick"]
        write(blog / ".git/config", remote)
        assert call("Bash", blog, command="npm i") == "deny"
