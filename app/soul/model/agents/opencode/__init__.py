"""OpenCode."""

from pathlib import Path

from soul.model.agents import claude
from soul.model.agents.spec import SHARED_FILE, AgentSpec, Cap, FileTool, PatchTool, SearchTool
from soul.model.base.locations import Locations

_PATH = ("filePath", "path")

SPEC = AgentSpec(
    id="opencode",
    name="OpenCode",
    checked_version="1.19.5",
    result_cap=Cap(45_000, "bytes"),
    resume_arguments=("--session",),
    prompt_arguments=("--prompt",),
    home=lambda locations: locations.xdg_config / "opencode",
    home_variables={"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share"},
    global_files=(SHARED_FILE,),
    project_files=(SHARED_FILE, claude.OWN_FILE),
    command_folders=("command", "commands"),
    fallback_files=("CONTEXT.md",),
    file_tools={
        "read": FileTool("read", _PATH),
        "list": FileTool("read", _PATH),
        "lsp": FileTool("read", _PATH),
        "write": FileTool("write", _PATH),
        "edit": FileTool("edit", _PATH),
        "multiedit": FileTool("edit", _PATH),
        "apply_patch": PatchTool(("patchText",)),
        "glob": SearchTool("path", "pattern"),
        "grep": SearchTool("path", "include"),
    },
    shell_tools=("bash", "shell"),
    other_tools={"patch": "patch", "todowrite": "plan"},
    is_plugin=True,
    refusals="(?:Error: )?The user (?:rejected|has specified a rule)",
)


def data_folder(locations: Locations) -> Path:
    return locations.folder("XDG_DATA_HOME", ".local/share") / "opencode"
