"""OpenClaw. Its instruction files are those of its workspace, whichever folder it works in."""

from pathlib import Path

from soul.model.agents import claude, codex
from soul.model.agents.spec import SHARED_FILE, AgentSpec, Cap, FileTool, PatchTool, SearchTool
from soul.model.base.locations import Locations

USER_FILE = "USER.md"
NOTE_FILES = (USER_FILE, "MEMORY.md")  # the others describe the assistant
HOME_VARIABLE = "OPENCLAW_STATE_DIR"
_PATH = ("path", "file_path")


def _home(locations: Locations) -> Path:
    usual = locations.folder("OPENCLAW_HOME", "~") / ".openclaw"
    return locations.folder(HOME_VARIABLE, str(usual))


SPEC = AgentSpec(
    id="openclaw",
    name="OpenClaw",
    checked_version="2026.9.6",
    home=_home,
    home_variables={HOME_VARIABLE: ".openclaw", "OPENCLAW_HOME": "~"},
    global_files=(SHARED_FILE, "SOUL.md", "IDENTITY.md", *NOTE_FILES),
    project_files=(),
    file_tools={
        "read": FileTool("read", _PATH),
        "ls": FileTool("read", _PATH),
        "write": FileTool("write", _PATH),
        "edit": FileTool("edit", _PATH),
        "apply_patch": PatchTool(("input",)),
        "find": SearchTool("path", "pattern"),
        "grep": SearchTool("path", "glob"),
    },
    shell_tools=("exec", "bash"),
    # It can hand a turn to Claude Code or Codex, whose tools are then in its log.
    other_tools={
        **claude.SPEC.tool_effects(),
        **codex.SPEC.tool_effects(),
        "edit_file": "write",
        "progress_card": "plan",
        "run_terminal": "shell",
    },
    refusals=r'(?is)(?:\{.{0,80}"error": ")?(?:exec denied|(?:plugin )?approval |denied by user)',
    can_ask=True,
    is_plugin=True,
    cap=Cap(60_000, "characters"),  # what it allows its own files; hook text has no limit
    starts_servers_elsewhere=True,
)
