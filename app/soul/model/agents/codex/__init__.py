"""Codex. It reads and searches through the shell, so it has few file tools."""

from soul.model.agents.spec import SHARED_FILE, AgentSpec, Cap, FileTool, PatchTool

_FILES = ("AGENTS.override.md", SHARED_FILE)

SPEC = AgentSpec(
    id="codex",
    name="Codex",
    checked_version="0.177.3",
    result_cap=Cap(30_000, "bytes"),
    resume_arguments=("resume",),
    prompt_arguments=(),
    home=lambda locations: locations.folder("CODEX_HOME", ".codex"),
    home_variables={"CODEX_HOME": ".codex"},
    command_folders=("prompts",),
    global_files=_FILES,
    project_files=_FILES,
    file_tools={
        "apply_patch": PatchTool(("command", "input")),
        "view_image": FileTool("read", ("path",)),
    },
    shell_tools=("Bash",),
    other_tools={
        "container.exec": "shell",
        "exec": "shell",
        "exec_command": "shell",
        "local_shell": "shell",
        "shell": "shell",
        "shell_command": "shell",
        "update_plan": "plan",
    },
    refusals=(
        "(?:exec command|patch) rejected|aborted by user|(?:Command|Tool call) blocked"
        "|approval request failed"
    ),
    cap=Cap(10_000, "bytes"),
    asks_for_trust=True,
)
