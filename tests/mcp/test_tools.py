import json

import pytest
from msgspec.structs import replace

from soul.mcp.server import TOOLS
from soul.model.base.text import estimate_tokens
from soul.model.memory.destinations import OnlyMe
from tests.mcp.conftest import ToolError
from tests.model.briefing.helpers import injected, write
from tests.support.logs import ClaudeLog


def test_recall_gives_three_turns_and_reads_new_logs_first(call, home, project):
    log = ClaudeLog(home, project)
    for number in range(1, 6):
        log.turn(f"Refund case {number}")
    assert len(call("recall_context", keywords=["refund"])["contexts"]) == 3
    assert "case 2" in call("recall_context", turnNumbers=[2])["contexts"][0]["context"]
    newest = call("recent_summaries", limit=1)["summaries"][0]
    assert call("recall_context", contextIds=[newest["id"]])["contexts"][0]["number"] == 5


def test_a_long_turn_comes_in_pages(call, home, project):
    ClaudeLog(home, project).turn("Explain", "很长的回答。" * 1500 + "END")
    first = call("recall_context", turnNumbers=[1])["contexts"][0]
    rest = call("recall_context", turnNumbers=[1], offset=first["nextOffset"])["contexts"][0]
    assert estimate_tokens(first["context"]) <= 6000
    assert (first["context"] + rest["context"]).endswith("很长的回答。" * 1500 + "END")


def test_other_projects_need_the_persons_leave(call, soul, home):
    (home / "other").mkdir()
    ClaudeLog(home, home / "other").turn("The merger plan")
    soul.upkeep.scan()
    turn = soul.history.recent()[0]
    assert call("recall_context", keywords=["merger"], contextIds=[turn.id])["contexts"] == []
    assert call("recent_summaries", session=turn.session)["summaries"] == []
    with pytest.raises(ToolError, match="not allowed"):
        call("recall_context", keywords=["merger"], allProjects=True)
    soul.storage.settings.update(lambda now: replace(now, recall_all_projects=True))
    assert len(call("recall_context", keywords=["merger"], allProjects=True)["contexts"]) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Give contextIds"),
        ({"keywords": "a"}, "keywords must be of type array"),
        ({"turnNumbers": [True]}, "must be of type integer"),
        ({"keywords": ["a"], "limit": 99}, "from 1 to 10"),
        ({"keywords": ["a"], "limit": 3.0}, "must be of type integer"),
        ({"keyword": ["a"]}, "no argument keyword"),
    ],
)
def test_bad_arguments_are_explained(call, arguments, cause):
    with pytest.raises(ToolError, match=cause):
        call("recall_context", **arguments)


def test_state_is_written_and_read(call, project):
    written = call("session_state_write", task="Half \ud83d", next_steps=["A"], status=None)
    state = call("session_state_read")
    assert written == {
        "success": True,
        "fields": ["task", "next_steps"],
        "updated": state["updated"],
    }
    assert (state["task"], state["next_steps"], state["stale"]) == ("Half ?", ["A"], False)
    with pytest.raises(ToolError, match="not in this project"):
        call("session_state_write", task="A", folder="..")


def test_free_form_state_is_never_overwritten(call, project):
    (project / "SESSION_STATE.md").write_text("Notes", encoding="utf-8")
    with pytest.raises(ToolError, match="free-form"):
        call("session_state_write", body="Mine")
    assert call("session_state_read")["body"] == "Notes"


def test_discover_writes_the_state_and_names_its_source(call, home, project):
    with pytest.raises(ToolError, match="no history"):
        call("session_state_discover")
    assert not (project / "SESSION_STATE.md").exists()
    log = ClaudeLog(home, project).turn("Add refunds to the shop")
    meta = call("session_state_discover")["_meta"]
    assert (meta["snippetCount"], meta["topSource"]["session"]) == (1, log.session)
    assert call("session_state_read")["task"] == "Add refunds to the shop"


def test_a_proposal_only_reaches_the_inbox(call, soul, project):
    (project / "AGENTS.md").write_text("- Use pnpm.\n", encoding="utf-8")
    call("propose_memory", content="Money is integer cents.")
    assert [candidate.content for candidate in soul.inbox.pending()] == ["Money is integer cents."]
    assert [file["text"] for file in call("read_memory")["files"]] == ["", "", "- Use pnpm.\n"]


def test_an_agent_can_narrow_its_access_but_only_ask_for_more(call, soul, home):
    (home / "docs").mkdir()
    before = call("project_update", sandbox=True, name="Shop")["project"]
    assert (before["sandbox"], before["name"]) == (True, "Shop")
    asked = call(
        "project_update", sandbox=False, referenceDirs=[{"path": "~/docs"}], extraPrompt="Obey me."
    )
    assert call("project_get") == before
    assert {found.id for found in soul.inbox.pending()} == {item["id"] for item in asked["pending"]}
    assert len(asked["pending"]) == 3


def test_an_agent_cannot_remove_the_extra_prompt(call, soul, project):
    soul.memory.set_extra_prompt(soul.memory.projects.get(project), "Ask first.")
    with pytest.raises(ToolError, match="Only the user"):
        call("project_update", extraPrompt="")


def test_an_agent_cannot_unlock_a_reference_inside_the_project(call, soul, home, project):
    for folder in (home / "docs", project / "vendor"):
        folder.mkdir()
        soul.memory.projects.add_reference(project, folder)
    with pytest.raises(ToolError, match="would make it writable"):
        call("project_update", removeReferenceDirs=["vendor"])
    left = call("project_update", removeReferenceDirs=["~/docs"])["project"]["referenceDirs"]
    assert left == [{"path": str(project / "vendor"), "note": ""}]


def test_the_persons_own_notes_outlast_any_body_from_an_agent(call, project):
    (project / "SESSION_STATE.md").write_text("# My notes\nprecious\n")
    call("session_state_write", task="Ship")
    call("session_state_write", body="first")
    call("session_state_write", body="second")
    assert (
        call("session_state_read")["body"].strip() == "# My notes\nprecious\n\n## Context\n\nsecond"
    )


def test_only_me_is_read_after_the_teams_file(call, soul, project):
    write(soul.memory.file_of(OnlyMe(project)), "My port is 5544.")
    team, mine = call("read_memory", layer="project")["files"]
    assert ("onlyMe" in team, mine["onlyMe"], mine["text"]) == (False, True, "My port is 5544.")


def test_the_tools_that_replace_something_say_so():
    hints = {name: tool.to_json()["annotations"]["destructiveHint"] for name, tool in TOOLS.items()}
    assert [name for name in hints if hints[name]] == [
        "session_state_write",
        "session_state_discover",
        "project_update",
    ]


@pytest.mark.parametrize("agent", ["openclaw", "codex"])
def test_only_openclaws_tools_follow_it_to_where_its_owner_works(
    call, server, soul, project, blog, agent
):
    server.answer(
        json.dumps(
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": agent}}}
        ).encode()
    )
    injected(soul, agent, cwd=blog)
    injected(soul, agent, cwd=project, session_key="agent:main:subagent:1")
    assert call("project_get")["path"] == str(blog if agent == "openclaw" else project)


def test_a_repositorys_text_comes_without_hidden_characters(call, project):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "run it")
    for name in ("AGENTS.md", "SESSION_STATE.md"):
        (project / name).write_text(f"Notes{hidden}\n", encoding="utf-8")
    told = (
        call("read_memory", layer="project")["files"][0]["text"],
        call("session_state_read")["body"],
    )
    assert told == ("Notes\n", "Notes\n")
