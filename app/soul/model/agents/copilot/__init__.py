"""GitHub Copilot CLI."""

from soul.model.agents import spec
from soul.model.agents.spec import AgentSpec, Cap, FileTool, PatchTool, SearchTool

OWN_FILE = "copilot-instructions.md"
USUAL_HOME = ".copilot"
HOOKS_FILE = "hooks/soul.json"
SESSIONS, LOG_FILE = "session-state", "events.jsonl"
APPROVED_TOOLS = tuple(f"soul-{tool}" for tool in spec.HARMLESS_TOOLS)
_PATH = ("path",)

SPEC = AgentSpec(
    id="copilot",
    name="Copilot CLI",
    checked_version="1.0.102",
    result_cap=Cap(19_000, "bytes"),
    resume_arguments=("--resume",),
    prompt_arguments=("--interactive",),
    home=lambda locations: locations.folder("COPILOT_HOME", USUAL_HOME),
    home_variables={"COPILOT_HOME": USUAL_HOME},
    global_files=(OWN_FILE,),
    project_files=(f".github/{OWN_FILE}", spec.SHARED_FILE, "CLAUDE.md", "GEMINI.md"),
    rule_folders={".github/instructions": (".instructions.md",), ".claude/rules": (".md",)},
    file_tools={
        "view": FileTool("read", _PATH),
        "create": FileTool("write", _PATH),
        "edit": FileTool("edit", _PATH),
        "apply_patch": PatchTool(("input",)),
        "glob": SearchTool("paths", "pattern"),
        "grep": SearchTool("paths", "glob"),
        "rg": SearchTool("paths", "glob"),
    },
    shell_tools=("bash", "powershell"),
    other_tools={},
    can_ask=True,
)
