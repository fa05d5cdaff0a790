import json

from soul.hook.answering import answer


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path):
    return path.read_text(encoding="utf-8")


def connect(soul, agent):
    return soul.connections.apply(soul.connections.plan_connect(agent))


def disconnect(soul, agent):
    return soul.connections.apply(soul.connections.plan_disconnect(agent))


def hook_reply(soul, agent, event, request):
    return answer(soul.storage.locations, soul.storage.clock, agent, event, request)


def call_hook(soul, agent, event, **payload):
    reply = hook_reply(soul, agent, event, json.dumps(payload, default=str).encode())
    return json.loads(reply) if reply else None


def injected(soul, agent, **payload):
    reply = call_hook(soul, agent, "start", **payload)
    return reply["hookSpecificOutput"]["additionalContext"] if reply else ""


def agent_files(soul):
    """Everything in the home folder that is not Soul's own, folders included."""
    locations = soul.storage.locations
    own = (locations.data, locations.config, soul.storage.memory_folder)
    return {
        path: path.read_bytes() if path.is_file() else None
        for path in locations.home.rglob("*")
        if not any(path.is_relative_to(folder) or folder.is_relative_to(path) for folder in own)
    }
