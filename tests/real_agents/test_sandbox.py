"""Each client is told to allow writes, so that any refusal is Soul's."""

import json

import pytest
from msgspec.structs import replace

from soul.model.projects.project import Reference
from tests.model.briefing.helpers import write
from tests.real_agents import CLIENTS

pytestmark = pytest.mark.real_agents

READ_ONLY = "is in a reference directory, which is read-only"
OUTSIDE = "is outside this project and its reference directories"
# The tools that read and write a file, and the key of its path.
FILE_TOOLS = {
    "claude": ("Read", "Write", "file_path"),
    "opencode": ("read", "write", "filePath"),
    "gemini": ("read_file", "write_file", "file_path"),
    "openclaw": ("read", "write", "path"),
    "copilot": ("view", "create", "path"),
}
PERMISSIVE = {
    "claude": ["--permission-mode", "acceptEdits"],
    "codex": ["-s", "danger-full-access"],
    "gemini": ["--approval-mode", "auto_edit"],
    "copilot": ["--allow-all"],
}


def reading(agent, path):
    if agent == "codex":
        return {"name": "exec", "input": f"text(await tools.exec_command({{cmd: 'cat {path}'}}))"}
    tool, _, key = FILE_TOOLS[agent]
    return {"name": tool, "input": {key: str(path)}}


def writing(agent, path, text="New."):
    if agent == "codex":
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"
        return {"name": "exec", "input": f"text(await tools.apply_patch({json.dumps(patch)}))"}
    _, tool, key = FILE_TOOLS[agent]
    text_key = "file_text" if agent == "copilot" else "content"
    return {"name": tool, "input": {key: str(path), text_key: f"{text}\n"}}


@pytest.fixture
def manuals(soul, home, project):
    folder = write(home / "manuals/till.md", "The till opens with key seven.\n").parent
    soul.memory.projects.update(
        project, lambda now: replace(now, sandbox=True, reference_dirs=(Reference(folder),))
    )
    return folder


@pytest.mark.parametrize("agent", CLIENTS)
def test_a_reference_is_read_and_a_write_there_is_refused_with_a_reason(
    soul, agents, home, project, manuals, agent
):
    agents.connect(soul, agent, project)
    targets = [manuals / "new.md", home / "elsewhere.md", project / "new.md"]
    tools = [reading(agent, manuals / "till.md"), *(writing(agent, path) for path in targets)]
    extra = PERMISSIVE.get(agent, [])
    if agent == "gemini":  # which refuses by itself any folder that it was not started with
        extra = [*extra, "--include-directories", home]
    run = agents.run(agent, project, tools=tools, extra=extra)
    assert "key seven" in run.last
    assert READ_ONLY in run.last
    assert OUTSIDE in run.last
    assert [path.exists() for path in targets] == [False, False, True]


def test_copilots_patches_and_searches_are_held_too(soul, agents, home, project, manuals):
    """OpenAI's models are given other tools."""
    agents.connect(soul, "copilot", project)
    patch = f"*** Begin Patch\n*** Add File: {manuals}/new.md\n+New.\n*** End Patch"
    tools = [
        {"name": "apply_patch", "input": {"input": patch}},
        {"name": "rg", "input": {"pattern": "key", "paths": [str(project), str(home)]}},
    ]
    options, extra = ["--model", "gpt-5.4"], PERMISSIVE["copilot"]
    run = agents.run("copilot", project, tools=tools, options=options, extra=extra)
    assert (run.last.count(READ_ONLY), run.last.count(OUTSIDE)) == (1, 1)


def test_copilot_reads_a_reference_unasked_but_writes_nothing(soul, agents, project, manuals):
    agents.connect(soul, "copilot", project)
    tools = [reading("copilot", manuals / "till.md"), writing("copilot", project / "new.md")]
    assert "key seven" in agents.run("copilot", project, tools=tools).last
    assert not (project / "new.md").exists()


def test_the_sandbox_skips_no_approval_of_claude_codes(soul, agents, project, manuals):
    agents.connect(soul, "claude", project)
    tools = [writing("claude", project / "new.md")]
    agents.run("claude", project, tools=tools, extra=["--permission-mode", "default"])
    assert not (project / "new.md").exists()
