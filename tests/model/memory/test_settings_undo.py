"""A change to an agent's settings can be undone, though no copy of the file is kept."""

import pytest

from soul.model.base.messages import Message, SoulError
from tests.model.briefing.helpers import write
from tests.model.briefing.quirks import openclaw_total_limit, set_up
from tests.model.briefing.test_sees import file_fixes
from tests.support.leaks import KEY, files_holding

SERVER = f'[mcp_servers.hub.env]\r\nTOKEN = "{KEY}"\r\n'


def fix_codex(soul, home, project, settings):
    path = write(home / ".codex/config.toml", "")
    path.write_bytes(settings.encode())
    write(project / "AGENTS.md", "- Filler.\n" * 4000)
    file_fixes(soul, "codex", project)[0].apply()
    assert b"project_doc_max_bytes = 65536" in path.read_bytes()
    return path


@pytest.mark.parametrize("limit", ["", "project_doc_max_bytes = 99\r\n"])
def test_codex_gets_its_limit_back_and_keeps_later_edits(soul, home, project, limit):
    path = fix_codex(soul, home, project, limit + SERVER)
    assert files_holding(KEY, soul.storage.locations.data) == []
    path.write_bytes(path.read_bytes() + b"BUFFER = 65536\r\n")
    soul.memory.undo()
    assert path.read_bytes().decode() == f"{limit}{SERVER}BUFFER = 65536\r\n"


def test_openclaw_gets_its_bytes_back(soul, home, project):
    agent, folder, _ = set_up(openclaw_total_limit, home, project)
    settings = f"{{\n  gateway: {{ token: '{KEY}' }} // mine\n}}\n"
    path = write(home / ".openclaw/openclaw.json", settings)
    file_fixes(soul, agent, folder)[0].apply()
    assert (path.read_text() != settings, files_holding(KEY, soul.storage.locations.data)) == (
        True,
        [],
    )
    soul.memory.undo()
    assert path.read_text() == settings


def test_a_limit_that_was_changed_again_is_left(soul, home, project):
    path = fix_codex(soul, home, project, "project_doc_max_bytes = 99\n")
    path.write_text("project_doc_max_bytes = 655360\n")
    with pytest.raises(SoulError, match="edited since"):
        soul.memory.undo()
    assert path.read_text() == "project_doc_max_bytes = 655360\n"


def test_a_file_that_the_change_made_is_removed(soul, home):
    path = home / "config.toml"
    soul.memory.change(Message("Connect {agent}", agent="Codex"), {path: lambda _: "limit = 1\n"})
    soul.memory.undo()
    assert not path.exists()
