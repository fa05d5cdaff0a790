import json

from soul.model.agents.codex.agent import fingerprint
from tests.model.briefing.helpers import connect, read, write

EVENTS = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "PreToolUse": "pre_tool_use",
}


def test_the_fingerprint_is_the_one_that_codex_saved():
    group = {"hooks": [{"type": "command", "command": "/tmp/demo/session-start"}]}
    assert fingerprint("SessionStart", group, 0) == (
        "sha256:f9d29c817595510e15e316f88982f277740658c01fb2b5d66ddc58bc188cc8e3"
    )


def test_trust_is_lost_when_a_hook_moves_down_the_list(soul, home):
    connect(soul, "codex")
    hooks_file, config = home / ".codex/hooks.json", home / ".codex/config.toml"
    hooks = json.loads(read(hooks_file))["hooks"]
    for event, name in EVENTS.items():
        header = f"[hooks.state.{json.dumps(f'{hooks_file}:{name}:0:0')}]"
        trusted = fingerprint(event, hooks[event][0], 0)
        write(config, f'{read(config)}\n{header}\ntrusted_hash = "{trusted}"\n')
    assert soul.connections.status("codex").state == "connected"
    hooks["SessionStart"].insert(0, {"hooks": []})
    write(hooks_file, json.dumps({"hooks": hooks}))
    assert soul.connections.status("codex").state == "needs_trust"
