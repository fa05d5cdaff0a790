"""Cursor. All of this folder follows its documentation and public samples: it was never run."""

from soul.model.agents.spec import SHARED_FILE, AgentSpec, Cap, FileTool, SearchTool

HOOKS_FILE = "hooks.json"
_PATH = ("file_path", "path")

SPEC = AgentSpec(
    id="cursor",
    name="Cursor",
    checked_version="",
    home=lambda locations: locations.home / ".cursor",
    global_files=(),  # its user rules are kept in the account
    project_files=(SHARED_FILE, "CLAUDE.md", ".cursorrules"),
    rule_folders={".cursor/rules": (".mdc", ".md")},
    file_tools={
        "Read": FileTool("read", _PATH),
        "Write": FileTool("write", _PATH),  # to a hook, every edit goes by this name
        "Delete": FileTool("edit", _PATH),
        "Grep": SearchTool("file_path", "glob"),
    },
    shell_tools=("Shell",),
    other_tools={"strreplace": "write", "applypatch": "patch", "todowrite": "plan"},
    cap=Cap(10_000, "characters"),  # a longer text is dropped whole
    tells_after=True,
    starts_servers_elsewhere=True,
)
