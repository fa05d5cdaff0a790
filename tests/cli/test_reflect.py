import io

import pytest

from tests.support.keyrings import memory_keyring
from tests.support.model_server import ModelServer, finishes, refuses, thinks


@pytest.fixture
def server(cli):
    with memory_keyring(), ModelServer() as server:
        cli("settings", "set", "reflection.endpoint", server.url)
        cli("settings", "set", "reflection.model", "tiny")
        yield server


def test_without_a_model_it_says_what_to_set(cli):
    outcome = cli("reflect")
    assert outcome.status == 1
    assert "reflection.endpoint" in outcome.err


def test_it_asks_once_before_sending(cli, server, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    refused = cli("reflect")
    assert (refused.status, server.requests) == (1, [])
    assert "sends text to tiny" in refused.err

    server.script(thinks(), finishes("Tidy.\x1b[2J"), thinks(), finishes())
    assert cli("reflect").out.endswith("Tidy. [2J\nDone. Rounds: 1, recalls: 0, tokens: 200.\n")
    assert cli("reflect").err == ""


def test_a_task_and_a_preset_reach_the_model(cli, server):
    server.script(*[thinks(True)] * 3, finishes("Redis."))
    report = cli("reflect", "which cache?", "--preset", "simple", "--yes", "--json").json
    assert (report["ending"], report["answer"], report["rounds"]) == ("done", "Redis.", 3)
    assert "which cache?" in server.requests[0].text
    assert "Redis." in cli("recall", "--id", report["turn"]).out


def test_a_stored_key_that_is_refused_gives_one_line(cli, server, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("my-own-key\n"))
    assert cli("reflect", "--store-key").status == 0
    server.script(refuses(401, "expired"), refuses(401, "expired"))
    cli("reflect", "--yes")
    origin = server.url.removesuffix("/v1")
    assert cli("reflect") == (1, "", f"soul: {origin} refused the key: expired\n")
    assert cli("reflect", "--forget-key").status == 0
    cli("reflect")
    assert "Authorization" not in server.requests[-1].headers
