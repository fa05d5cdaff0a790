import json

import pytest

from soul.mcp.server import Server
from soul.model.caller import Caller


class ToolError(Exception):
    pass


@pytest.fixture
def server(soul, project):
    caller = Caller(soul, project)
    caller.introduce("claude-code")
    return Server(caller, follows_agent=True)


@pytest.fixture
def call(server):
    """Calls a tool in this process and gives its result, or raises its error."""

    def call(tool, /, **arguments):
        params = {"name": tool, "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        result = json.loads(server.answer(json.dumps(request).encode()))["result"]
        if result["isError"]:
            raise ToolError(result["content"][0]["text"])
        return json.loads(result["content"][0]["text"])

    return call
