"""Gemini CLI."""

from soul.model.agents.spec import AgentSpec, Cap, FileTool, SearchTool

OWN_FILE = "GEMINI.md"
_PATH = ("file_path", "dir_path")

SPEC = AgentSpec(
    id="gemini",
    name="Gemini CLI",
    checked_version="0.72.0",
    result_cap=Cap(36_000, "bytes"),
    resume_arguments=("--resume",),
    prompt_arguments=("--prompt-interactive",),
    home=lambda locations: locations.folder("GEMINI_CLI_HOME", "~") / ".gemini",
    home_variables={"GEMINI_CLI_HOME": "~"},
    global_files=(OWN_FILE,),
    project_files=(OWN_FILE,),
    file_tools={
        "read_file": FileTool("read", _PATH),
        "list_directory": FileTool("read", _PATH),
        "write_file": FileTool("write", _PATH),
        "replace": FileTool("edit", _PATH),
        "glob": SearchTool("dir_path", "pattern"),
        "grep_search": SearchTool("dir_path", "include_pattern"),
        "read_many_files": SearchTool("dir_path", "include"),
    },
    shell_tools=("run_shell_command",),
    other_tools={"edit": "write", "write_todos": "plan"},
    can_ask=False,  # without a terminal it waits for ever, and a hook cannot tell if it has one
    tells_after=True,
    refusals=r"Tool execution (?:denied|blocked|for)|\[Operation Cancelled\]",
)
