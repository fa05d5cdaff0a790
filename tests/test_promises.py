"""Promises about consent, privacy and undo that span the model."""

import json
import re
import tomllib

import pytest

from soul.mcp.server import TOOLS
from soul.model.agents import copilot
from soul.model.base.messages import SoulError
from soul.model.base.records import with_field
from soul.model.inbox.decisions import Acceptance
from soul.model.inbox.kinds import AccessRequest
from soul.model.memory.destinations import ABOUT_YOU, RULES, ProjectMemory
from soul.model.memory.document import Document
from soul.model.projects.project import Reference
from tests.model.briefing.helpers import connect, read, write
from tests.support.lines import move
from tests.support.logs import ClaudeLog

SECRET = "ghp_" + "a1B2" * 9
ONLY_READ_OR_PROPOSE = {
    *("recall_context", "recent_summaries", "read_memory"),
    *("propose_memory", "session_state_read", "project_get"),
    *("review_start", "review_next", "review_submit"),
}


def traces_of(soul, text):
    files = soul.storage.locations.data.glob("soul.db*")
    return [file.name for file in files if text.encode() in file.read_bytes()]


@pytest.mark.parametrize("rules", [[], ["Be brief."]])
def test_accepting_several_cards_grants_no_access(rules, soul, project, blog):
    soul.memory.projects.update(project, lambda now: with_field(now, "sandbox", True))
    before = soul.memory.projects.get(project)
    for request in (AccessRequest((Reference(blog),)), AccessRequest(sandbox_off=True)):
        soul.inbox.request_access(project, "claude", request)
    for rule in rules:
        soul.inbox.propose(rule, ABOUT_YOU, "claude")
    soul.inbox.decisions.accept([Acceptance.as_offered(card) for card in soul.inbox.pending()])
    assert soul.memory.projects.get(project) == before
    assert [card.kind.name for card in soul.inbox.pending()] == ["access", "access"]


def test_agents_may_call_unasked_only_the_tools_that_read_or_propose(soul, home):
    for agent in ("claude", "codex", "gemini"):
        connect(soul, agent)
    claude = json.loads(read(home / ".claude/settings.json"))["permissions"]["allow"]
    codex = tomllib.loads(read(home / ".codex/config.toml"))["mcp_servers"]["soul"]["tools"]
    gemini = re.findall(r'toolName = "(.*)"', read(home / ".gemini/policies/soul.toml"))
    assert {name.removeprefix("mcp__soul__") for name in claude} == ONLY_READ_OR_PROPOSE
    assert {name.removeprefix("soul-") for name in copilot.APPROVED_TOOLS} == ONLY_READ_OR_PROPOSE
    assert set(codex) == set(gemini) == ONLY_READ_OR_PROPOSE
    assert {name for name in ONLY_READ_OR_PROPOSE if not TOOLS[name].read_only} == {
        "propose_memory",
        "review_start",
        "review_submit",
    }


@pytest.mark.parametrize("part", ["content", "quote", "reason"])
def test_a_proposal_is_masked_before_it_is_stored(part, soul):
    given = {"content": "Release on Fridays.", part: f"Release with {SECRET} only."}
    soul.inbox.propose(destination=ABOUT_YOU, agent="codex", **given)
    assert traces_of(soul, "Release with [redacted] only.")
    assert traces_of(soul, SECRET) == []


@pytest.fixture
def copy(soul, home):
    """Reads Codex's copy of About You and the rules."""
    write(soul.memory.about_you_file, "- Be brief.\n")
    connect(soul, "codex")
    return lambda: read(home / ".codex/AGENTS.md")


@pytest.mark.parametrize("destination", [ABOUT_YOU, RULES])
def test_undo_takes_the_line_out_of_agents_copies(destination, soul, copy):
    soul.lines.remember("Use pnpm.", destination)
    assert "Use pnpm." in copy()
    soul.memory.undo()
    assert ("Be brief." in copy(), "Use pnpm." in copy()) == (True, False)


def test_a_change_of_settings_reaches_agents_copies(soul, cli, home, copy):
    write(home / "notes/system.md", f"- Be thorough. {'Very. ' * 100}The end.\n")
    cli("settings", "set", "memoryFolder", home / "notes")
    assert ("Be brief." in copy(), "The end." in copy()) == (False, True)
    cli("settings", "set", "brief", "on")
    assert ("Be thorough." in copy(), "The end." in copy()) == (True, False)


def test_typing_reaches_agents_copies(soul, copy):
    document = Document(soul.storage, soul.memory, soul.memory.file_of(RULES))
    document.edit("- Never push.\n")
    document.save()
    assert "Never push." in copy()


def test_a_change_that_fails_in_its_second_file_is_taken_back_in_the_first(soul, project, copy):
    memory = write(project / "AGENTS.md", "- Use pnpm.\n")
    memory.chmod(0o444)
    with pytest.raises(SoulError, match="read-only"):
        move(soul, "Use pnpm.", ProjectMemory(project), ABOUT_YOU)
    assert (read(soul.memory.about_you_file), read(memory)) == ("- Be brief.\n", "- Use pnpm.\n")
    assert ("Use pnpm." in copy(), soul.memory.journal.last()) == (False, None)


def test_forgetting_rewrites_the_database(soul, home, project):
    """Some builds of SQLite blank what is deleted, which would hide a missing rewrite."""
    soul.storage.database.execute("PRAGMA secure_delete = OFF")
    ClaudeLog(home, project).turn("Keep this.")
    log = ClaudeLog(home, project)
    for number in range(200):
        log.turn(f"Always deploy shard{number} with zqxwvk.")
    soul.upkeep.scan()
    assert traces_of(soul, "zqxwvk")
    soul.upkeep.forget(session=log.session)
    assert traces_of(soul, "zqxwvk") == []
