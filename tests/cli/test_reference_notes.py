"""Agents are given a reference directory's note, so a secret in it is treated as in any line."""

import json

from soul.model.inbox.kinds import AccessRequest
from soul.model.projects.references import checked_reference
from tests.support.leaks import KEY


def test_a_secret_in_a_note_is_warned_of_until_it_is_gone(cli, blog):
    added = cli("ref", "add", blog, "--note", f"log in with {KEY}")
    assert "warning: This looks like an API key" in added.err
    assert "API key" in cli("ref", "list", "--json").json[0]["problem"]
    checked = cli("check", "--json")
    (problem,) = json.loads(checked.out)
    assert (checked.status, problem["kind"], KEY in checked.out) == (1, "secret", False)
    assert cli("check", "--dismiss", problem["id"]).status == cli("check").status == 0
    cli("undo")
    assert cli("ref", "add", blog, "--note", "the blog").err == ""
    assert cli("check").status == 0


def test_a_note_that_an_agent_asks_for_is_masked(soul, cli, project, blog):
    soul.memory.projects.add(project)
    request = AccessRequest(add=(checked_reference(project, blog, f"log in with {KEY}"),))
    assert cli("accept", soul.inbox.request_access(project, "claude", request)).status == 0
    assert cli("ref", "list", "--json").json[0]["note"] == "log in with [redacted]"
