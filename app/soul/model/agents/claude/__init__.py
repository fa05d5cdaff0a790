"""Claude Code."""

from soul.model.agents.spec import SHARED_FILE, AgentSpec, Cap, FileTool, SearchTool

OWN_FILE = "CLAUDE.md"
NESTED_FILE = f".claude/{OWN_FILE}"
LOCAL_FILE = "CLAUDE.local.md"
OWN_FILES = (OWN_FILE, NESTED_FILE, LOCAL_FILE)
SHARED_FILES = (SHARED_FILE, f".claude/{SHARED_FILE}")  # read only where it has none of its own
HOME_VARIABLE = "CLAUDE_CONFIG_DIR"
_PATH = ("file_path", "notebook_path", "filePath")

SPEC = AgentSpec(
    id="claude",
    name="Claude Code",
    checked_version="2.1.358",
    result_cap=Cap(45_000, "bytes"),
    resume_arguments=("--resume",),
    prompt_arguments=(),
    home=lambda locations: locations.folder(HOME_VARIABLE, ".claude"),
    home_variables={HOME_VARIABLE: ".claude"},
    global_files=(OWN_FILE,),
    project_files=(*OWN_FILES, *SHARED_FILES),
    rule_folders={".claude/rules": (".md",)},
    file_tools={
        "Read": FileTool("read", _PATH),
        "LSP": FileTool("read", _PATH),
        "Write": FileTool("write", _PATH),
        "Edit": FileTool("edit", _PATH),
        "MultiEdit": FileTool("edit", _PATH),
        "NotebookEdit": FileTool("edit", _PATH),
        "Glob": SearchTool("path", "pattern"),
        "Grep": SearchTool("path", "glob"),
    },
    shell_tools=("Bash", "PowerShell"),
    other_tools={"todowrite": "plan"},
    refusals=(
        "Permission (?:to use|for this)|Claude requested permissions|PreToolUse:|Hook PreToolUse"
        "|This (?:Bash )?command (?:requires approval|contains multiple operations)"
    ),
    can_ask=True,
    cap=Cap(10_000, "characters"),
)
