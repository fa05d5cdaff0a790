"""Settings and variables that decide whether an agent has a line, and so what the hook must give.

tests/real_agents holds the same cases against the real clients.
"""

import json
from typing import NamedTuple

from soul.model.agents.claude.instructions import slug_of
from soul.model.memory.destinations import OnlyMe
from tests.model.briefing.helpers import read, write

ABOUT_YOU, ONLY_ME, TEAM = "I read diffs first.", "My port is 5544.", "Prices are in cents."
LINES = (ABOUT_YOU, ONLY_ME, TEAM)
USER, SHARED, LOCAL = (
    "~/.claude/settings.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
)
NO_FILES, NO_NOTES = "CLAUDE_CODE_DISABLE_CLAUDE_MDS", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
PLUGIN = "cc-plugin-agents-md@builtin"


class Case(NamedTuple):
    agent: str
    given: tuple[str, ...]  # the lines that the agent's own files do not bring
    files: dict = {}  # noqa: RUF012
    variables: dict = {}  # noqa: RUF012


def choice(value, plugin=PLUGIN, key="instructionFiles"):
    return {"pluginConfigs": {plugin: {"options": {key: value}}}}


BOTH = choice("claude-md-and-agents-md")
CASES = {
    "claude as it comes": Case("claude", ()),
    "both files": Case("claude", (), {USER: BOTH, "CLAUDE.md": "Plan."}),
    "both files, by the old name": Case(
        "claude",
        (),
        {USER: choice("both", "agents-md@builtin", "projectInstructions"), "CLAUDE.md": "Plan."},
    ),
    "both files, says the project": Case("claude", (TEAM,), {SHARED: BOTH, "CLAUDE.md": "Plan."}),
    "only CLAUDE.md": Case("claude", (TEAM,), {USER: choice("claude-md")}),
    "only managed files": Case("claude", (ABOUT_YOU, TEAM), {USER: choice("managed-only")}),
    "plugin off": Case("claude", (TEAM,), {SHARED: {"enabledPlugins": {PLUGIN: False}}}),
    "no files, by variable": Case("claude", LINES, {}, {NO_FILES: "1"}),
    "no files, says the project": Case("claude", LINES, {SHARED: {"env": {NO_FILES: "true"}}}),
    "no notes, by env": Case("claude", (ONLY_ME,), {USER: {"env": {NO_NOTES: "1"}}}),
    "notes after all": Case(
        "claude", (), {USER: {"env": {NO_NOTES: "0"}, "autoMemoryEnabled": False}}, {NO_NOTES: "1"}
    ),
    "notes moved away": Case("claude", (ONLY_ME,), {USER: {"autoMemoryDirectory": "~/notes"}}),
    "notes moved along": Case(
        "claude", (), {USER: {"autoMemoryDirectory": "~/notes"}, "~/notes/MEMORY.md": ONLY_ME}
    ),
    "notes moved by the project": Case(
        "claude", (ONLY_ME,), {LOCAL: {"autoMemoryDirectory": "~/notes"}}
    ),
    "opencode as it comes": Case("opencode", (ONLY_ME,)),
    "nothing of Claude Code's": Case("opencode", LINES, {}, {"OPENCODE_DISABLE_CLAUDE_CODE": "1"}),
    "no prompt of Claude Code's": Case(
        "opencode", LINES, {}, {"OPENCODE_DISABLE_CLAUDE_CODE_PROMPT": "true"}
    ),
    "no project config": Case(
        "opencode", (ONLY_ME, TEAM), {}, {"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}
    ),
    "no workspace files": Case(
        "openclaw",
        LINES,
        {
            "~/.openclaw/workspace/USER.md": ABOUT_YOU,
            "~/.openclaw/openclaw.json": {"agents": {"defaults": {"contextInjection": "never"}}},
        },
    ),
}


def set_up(case, soul, home, project):
    """Put each of Soul's lines where the agent usually reads it too. Connect the agent first."""
    write(soul.memory.about_you_file, ABOUT_YOU)
    write(soul.memory.file_of(OnlyMe(project)), ONLY_ME)
    write(home / ".claude/CLAUDE.md", ABOUT_YOU)
    write(home / ".claude/projects" / slug_of(project) / "memory/MEMORY.md", ONLY_ME)
    write(project / ("CLAUDE.md" if case.agent == "opencode" else "AGENTS.md"), TEAM)
    add_files(case.files, home, project)


def add_files(files, home, project):
    """Settings are added to those that are there."""
    for name, content in files.items():
        path = home / name[2:] if name.startswith("~/") else project / name
        if isinstance(content, dict):
            content = json.dumps((json.loads(read(path)) if path.exists() else {}) | content)
        write(path, content)


# Projects whose text some agent would not read by itself.
LAYOUTS = {
    "only GEMINI.md": {"GEMINI.md": TEAM},
    "an empty AGENTS.md": {"AGENTS.md": "", "CLAUDE.md": TEAM},
    "AGENTS.md points": {"AGENTS.md": "See CLAUDE.md", "CLAUDE.md": TEAM},
    "both point": {
        "AGENTS.md": "请看 Copilot 的说明。",
        "CLAUDE.md": "@AGENTS.md\n",
        ".github/copilot-instructions.md": TEAM,
    },
    "two that say the same": {
        "AGENTS.md": "# Shop\n",
        ".claude/CLAUDE.md": TEAM,
        "GEMINI.md": f"* {TEAM}",
    },
}
