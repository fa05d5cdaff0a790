import asyncio
import json
import os
import subprocess
import sys

import pytest

from soul.mcp.server import META
from tests.support.logs import CodexLog
from tests.support.wine import uses_rust

COMMAND = [sys.executable, "-m", "soul", "mcp"]
PING = b'{"jsonrpc": "2.0", "id": 9, "method": "ping"}\n'


def stateless(method, version="2026-07-28", *, capable=True):
    meta = {f"{META}protocolVersion": version, f"{META}clientCapabilities": {} if capable else None}
    return json.dumps({"id": 1, "method": method, "params": {"_meta": meta}}).encode()


@uses_rust
@pytest.mark.parametrize(
    ("mode", "version"),
    [("legacy", "2025-11-25"), ("auto", "2026-07-28"), ("2026-07-28", "2026-07-28")],
)
def test_the_official_client_uses_tools_and_prompts(soul, home, project, mode, version):
    from jsonschema import Draft202012Validator
    from mcp import Client, StdioServerParameters
    from mcp_types import Implementation

    log = CodexLog(home, project).turn("Why 整数 cents?", "Floats drift.", runs=["make test"])
    soul.upkeep.scan()
    log.path.unlink()

    async def talk():
        server = StdioServerParameters(
            command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ), cwd=project
        )
        codex = Implementation(name="codex-mcp-client", version="1")
        async with Client(server, mode=mode, client_info=codex) as client:
            assert client.protocol_version == version
            (prompt,) = (await client.list_prompts()).prompts
            assert (await client.get_prompt(prompt.name)).messages
            await client.call_tool("propose_memory", {"content": "Use tabs."})
            return (
                await client.list_tools(),
                await client.call_tool("recall_context", {"keywords": ["整数"]}),
                await client.call_tool("session_state_write", {"status": "paused"}),
            )

    listed, recalled, refused = asyncio.run(talk())
    assert {tool.name for tool in listed.tools if not tool.annotations.read_only_hint} == {
        "propose_memory",
        "session_state_write",
        "session_state_discover",
        "project_update",
        "review_start",
        "review_submit",
    }
    for tool in listed.tools:
        Draft202012Validator.check_schema(tool.input_schema)
    context = recalled.structured_content["contexts"][0]["context"]
    assert "Floats drift." in context
    assert "no longer available" in context
    assert refused.is_error
    assert [source.agent for card in soul.inbox.pending() for source in card.sources] == ["codex"]


@uses_rust
def test_an_unknown_version_is_answered_with_all_that_the_official_client_knows(server):
    from mcp_types.version import KNOWN_PROTOCOL_VERSIONS

    error = json.loads(server.answer(stateless("tools/list", "2099-01-01")))["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "2099-01-01")
    assert sorted(error["data"]["supported"]) == sorted(KNOWN_PROTOCOL_VERSIONS)


def test_only_the_stateless_revision_gets_its_new_keys(server):
    old = json.loads(server.answer(b'{"id": 1, "method": "prompts/list"}'))["result"]
    new = json.loads(server.answer(stateless("prompts/list")))["result"]
    assert (set(old), new["resultType"], new["ttlMs"]) == ({"prompts"}, "complete", 0)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{oops", -32700),
        (b"\xff\xfe{", -32700),
        (b"[]", -32600),
        (b'{"id": 1, "method": "resources/list"}', -32601),
        (stateless("tools/list", version=7), -32602),
        (stateless("tools/list", capable=False), -32602),
        (b'{"id": 1, "method": "tools/call", "params": [1]}', -32602),
        (b'{"id": 1, "method": "tools/call", "params": {"name": []}}', -32602),
    ],
)
def test_a_bad_message_gets_its_error_code(server, line, code):
    assert json.loads(server.answer(line))["error"]["code"] == code


def test_notifications_get_no_reply_even_in_a_batch(server):
    notification = b'{"jsonrpc": "2.0", "method": "notifications/initialized"}'
    assert server.answer(notification) is None
    assert [r["id"] for r in json.loads(server.answer(b"[%s, %s]" % (notification, PING)))] == [9]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with ulimit")
def test_huge_and_deep_messages_are_refused_within_a_cap(project):
    head = b'{"id": 7, "method": "ping", "params": {"a": '
    lines = [b'"' + b"x" * 250_000_000 + b'"', b"[" * 10**6, b"[" * 70 + b"]" * 70]
    capped = ["sh", "-c", 'ulimit -v 200000; ulimit -t 10; exec "$@"', "sh", *COMMAND]
    sent = b"".join(part for line in lines for part in (head, line, b"}}\n")) + PING
    output = subprocess.check_output(capped, input=sent, cwd=project)
    *refusals, pong = map(json.loads, output.splitlines())
    assert [(reply["id"], reply["error"]["message"]) for reply in refusals] == [
        (7, "A message may be 4 MB at most."),
        *[(7, "A message may nest 64 levels at most.")] * 2,
    ]
    assert pong["result"] == {}


def test_the_help_lists_the_server(cli):
    assert "  mcp " in cli("--help").out
