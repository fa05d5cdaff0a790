"""What a real agent notes and edits is seen, and what the person decides reaches the agents."""

import pytest

from soul.gui.panes.project import NOTES
from soul.model.changes.changes import Change
from soul.model.memory.destinations import ABOUT_YOU
from tests.gui.driving import press
from tests.model.briefing.helpers import read, write
from tests.real_agents import CLIENTS
from tests.real_agents.test_guards import ALLOWING, running
from tests.real_agents.test_sandbox import writing
from tests.support.notes import note_text, notes_folder

pytestmark = pytest.mark.real_agents

RULES = "# shop\n\n- Never swallow errors in handlers.\n- Money is integer cents.\n"
EDITING = ["--allowedTools=Bash,Read,Write,Edit"]


def noting(folder, name, body, hook):
    index = f"- [{name}]({name}.md) — {hook}\n"
    files = {f"{name}.md": note_text(body, description=hook), "MEMORY.md": index}
    return [
        {"name": "Write", "input": {"file_path": str(folder / file), "content": text}}
        for file, text in files.items()
    ]


def test_two_keys_undo_what_claude_did_while_soul_was_closed(
    qtbot, launch, agents, soul, home, project
):
    file = write(project / "AGENTS.md", RULES)
    soul.lines.remember("Use pnpm, never npm.", ABOUT_YOU)
    agents.connect(soul, "claude", project)
    agents.run("claude", project)
    soul.upkeep.catch_up()
    edit = {"file_path": str(file), "old_string": "Never swallow", "new_string": "Swallow"}
    tools = [
        {"name": "Read", "input": {"file_path": str(file)}},
        {"name": "Edit", "input": edit},
        *noting(notes_folder(home, project), "tool", "Always use npm.", "always use npm"),
    ]
    agents.run("claude", project, "Get the checkout test to pass", tools=tools, extra=EDITING)
    before = agents.run("claude", project).text
    assert ("always use npm" in before, "- Swallow errors" in before) == (True, True)

    cards = launch().window.inbox.cards
    qtbot.waitUntil(lambda: isinstance(cards.opened, Change), timeout=20_000)
    top = cards.cards.entries[1:3]
    assert {change.file.name for change in top} == {"AGENTS.md", "tool.md"}
    assert {change.turn.request for change in top} == {"Get the checkout test to pass"}
    press(cards, "R", "R")
    assert read(file) == RULES
    after = agents.run("claude", project).text
    assert ("always use npm" in after, "- Swallow errors" in after) == (False, False)
    assert "Never swallow errors" in after


def test_one_key_gives_claudes_note_to_codex(qtbot, launch, agents, soul, home, project):
    rule = "Wrap related writes in one transaction."
    agents.connect(soul, "codex", project)
    tools = noting(
        notes_folder(home, project), "writes", f"{rule}\n\n**Why:** Lost rows.", "writes"
    )
    agents.run("claude", project, "Fix the sync", tools=tools, extra=EDITING)
    assert rule not in agents.run("codex", project).text
    pane = launch().window.project
    qtbot.waitUntil(lambda: pane.tabs.isVisible())
    pane.show_tab(pane.tabs, NOTES)
    qtbot.waitUntil(lambda: pane.notes.list.opened is not None, timeout=20_000)
    assert pane.notes.list.opened.turn.request == "Fix the sync"
    press(pane.notes.list, "G")
    assert agents.run("codex", project).count(rule) == 1


@pytest.mark.parametrize("agent", CLIENTS)
def test_each_agent_is_named_for_what_it_writes_by_tool_and_by_shell(soul, agents, project, agent):
    file = write(project / "AGENTS.md", RULES)
    soul.memory.projects.add(project)
    soul.upkeep.catch_up()
    shell = running(agent, f"sed -i 's/Never swallow/Swallow/' {file}")
    tools = [shell, writing(agent, project / "CLAUDE.local.md")]
    agents.run(agent, project, tools=tools, extra=ALLOWING.get(agent, []))
    write(file, read(file) + "- Added by hand.\n")
    soul.upkeep.catch_up()
    assert {change.delta.added: change.author.agent for change in soul.changes.unseen()} == {
        ("Swallow errors in handlers.",): agent,
        ("New.",): agent,
        ("Added by hand.",): "",
    }


@pytest.mark.parametrize(
    ("settings", "folder", "is_loaded"),
    [
        ("", "memories", False),
        ("[features]\nmemories = true\n", "memories", True),
        ("[features]\nmemories = true\n[memories]\nuse_memories = false\n", "memories", False),
        ('[features]\nmemories = true\n[memories]\nversion = "v2"\n', "memories_v2", True),
    ],
)
def test_codex_loads_its_notes_when_soul_says_so(
    soul, agents, home, project, settings, folder, is_loaded
):
    write(home / ".codex/config.toml", settings)
    tips = "".join(f"- Tip {number:03} is about the {'long ' * 9}till.\n" for number in range(200))
    write(home / ".codex" / folder / "memory_summary.md", f"v1\n\n## General Tips\n{tips}")
    requests = agents.run("codex", project, "Open the till").requests  # one rewrites its notes
    sent = next(one for one in requests if "Open the till" in one)
    sent = sent.replace("\ninput_text\n", "")  # it sends a long text in parts
    reports = soul.notes.of(project).reports
    said = [report.note.text for report in reports if not report.unloaded]
    assert (bool(said), "Tip 000" in sent) == (is_loaded, is_loaded)
    assert [text for text in said if text not in sent] == []
    assert sum(report.note.text in sent for report in reports) - len(said) <= 2
