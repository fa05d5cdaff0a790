"""Nothing that an agent hands in is stored with a secret in it."""

import pytest

from tests.model.briefing.helpers import injected, write
from tests.support.leaks import KEY, files_holding


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("session_state_write", {"next_steps": [f"Push with {KEY}"], "body": KEY}),
        ("propose_memory", {"content": f"Push with {KEY}.", "reason": KEY}),
        ("project_update", {"name": KEY, "extraPrompt": f"Push with {KEY}."}),
        ("project_update", {"referenceDirs": [{"path": "~", "note": f"use {KEY}"}]}),
    ],
)
def test_a_secret_is_masked_and_the_agent_is_told(call, home, tool, arguments):
    assert "[redacted]" in call(tool, **arguments)["masked"]
    assert files_holding(KEY, home) == []


def test_a_path_that_looks_like_a_key_still_leads_to_its_folder(call, project):
    (project / KEY).mkdir()
    assert "masked" not in call("session_state_write", task="Ship", folder=KEY)


def test_a_secret_in_the_state_file_stays_there_and_reaches_no_agent(call, soul, project):
    file = write(project / "SESSION_STATE.md", f"---\ntask: Push with {KEY}\n---\nOr {KEY}\n")
    given = injected(soul, "claude", cwd=str(project)) + str(call("session_state_read"))
    assert (given.count("Push with [redacted]"), KEY in given) == (2, False)
    assert file.read_text().count(KEY) == 2
