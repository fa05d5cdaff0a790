import re
import time

import pytest

from soul.model.agents.existing import existing_memory
from soul.model.agents.formats.markdown import BEGIN, strip_block, with_block
from soul.model.agents.registry import agent_named
from soul.model.base.locations import Locations
from soul.model.storage.storage import Storage
from tests.model.briefing.helpers import connect, write


def test_global_files_are_listed_once_without_notes_or_souls_block(soul, home, project):
    write(soul.memory.about_you_file, "From Soul.")
    slug = re.sub("[^A-Za-z0-9]", "-", str(project))
    write(home / ".claude/CLAUDE.md", "Global.\n")
    write(home / f".claude/projects/{slug}/memory/MEMORY.md", "Noted.\n")
    write(home / ".codex/AGENTS.md", "For Codex.\n")
    write(home / ".openclaw/workspace/SOUL.md", "The assistant's character.\n")
    connect(soul, "codex")
    connect(soul, "gemini")
    found = existing_memory(soul.storage)
    assert [(file.agent, text, file.project) for file, text in found.items()] == [
        ("claude", "Global.\n", None),
        ("codex", "For Codex.\n", None),
    ]


def test_a_block_that_lost_its_end_takes_none_of_the_persons_text():
    damaged = f"{BEGIN}\nOld copy.\nMy own line.\n"
    assert strip_block(with_block(damaged, "New copy.")) == damaged


@pytest.mark.parametrize(
    ("agent", "variable"),
    [
        *(("claude", "CLAUDE_CONFIG_DIR"), ("codex", "CODEX_HOME"), ("gemini", "GEMINI_CLI_HOME")),
        *(("openclaw", "OPENCLAW_STATE_DIR"), ("openclaw", "OPENCLAW_HOME")),
    ],
)
@pytest.mark.parametrize("value", ["~/moved", " moved "])
def test_logs_and_settings_are_looked_for_in_the_same_home(
    agent, variable, value, home, monkeypatch
):
    monkeypatch.setenv(variable, value)
    storage = Storage(Locations.detect(), time.time)
    folder = agent_named(agent).wiring_in(storage).folder
    (folder / "agents/main").mkdir(parents=True)
    assert folder.is_relative_to(home / "moved")
    assert agent_named(agent).logs.folders(storage.locations)[0].path.is_relative_to(folder)
