"""The facts about an agent. Each is stated once, in its folder's `SPEC`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from soul.model.base.locations import Locations

SHARED_FILE = "AGENTS.md"  # the name that the agents have agreed on
# In a rule file in one of these folders, that key of the front matter says which files it is for.
RULE_FOLDERS = {
    ".claude/rules": "paths",
    ".cursor/rules": "globs",
    ".github/instructions": "applyTo",
}
# These tools of Soul's only read or propose, so they need no approval.
HARMLESS_TOOLS = (
    "recall_context",
    "recent_summaries",
    "read_memory",
    "propose_memory",
    "session_state_read",
    "project_get",
    "review_start",
    "review_next",
    "review_submit",
)

Access = Literal["read", "write", "edit"]
Effect = Literal["write", "shell", "patch", "plan"]


class FileTool(Struct, frozen=True):
    access: Access
    path_keys: tuple[str, ...]  # every argument that it takes a path by


class SearchTool(Struct, frozen=True):
    folder_key: str
    pattern_key: str


class PatchTool(Struct, frozen=True):
    text_keys: tuple[str, ...]  # the arguments that may hold the `apply_patch` envelope


class Cap(Struct, frozen=True):
    """The most that an agent takes from a hook or a tool."""

    limit: int
    unit: Literal["characters", "bytes"]

    def measure(self, text: str) -> int:
        if self.unit == "bytes":
            return len(text.encode("utf-8", "replace"))
        return len(text.encode("utf-16-le", "replace")) // 2  # as JavaScript counts


USUAL_RESULT_CAP = Cap(16_000, "bytes")


class AgentSpec(Struct, frozen=True, kw_only=True):
    id: str  # also the name of its folder, and of its program
    name: str
    checked_version: str  # what tests/real_agents holds Soul's predictions against, if any
    home: Callable[[Locations], Path]  # of its settings
    home_variables: Mapping[str, str] = {}  # those that move it or its logs, with their defaults
    global_files: tuple[str, ...]  # the instruction files in its home
    project_files: tuple[str, ...]  # those that it looks for in a project, in its order
    rule_folders: Mapping[str, tuple[str, ...]] = {}  # in a project, with their files' endings
    fallback_files: tuple[str, ...] = ()  # tried last; usually not meant as instructions
    command_folders: tuple[str, ...] = ()  # of custom commands that it logs as if they were typed
    # The hooks that Soul installs match these names in this order, and Codex's trust rests on that.
    file_tools: Mapping[str, FileTool | SearchTool | PatchTool]
    shell_tools: tuple[str, ...]  # as its hooks are told them; each takes a `command`
    other_tools: Mapping[str, Effect]  # only met in logs; in lower case, former names included
    refusals: str = ""  # an expression for how a call's result begins when it was not let run
    cap: Cap | None = None
    result_cap: Cap = USUAL_RESULT_CAP  # the longest result of an MCP tool that it shows whole
    resume_arguments: tuple[str, ...] = ()  # before a session's id, to take that session up again
    prompt_arguments: tuple[str, ...] | None = None  # before the first prompt of a new session
    can_ask: bool = False  # the person, when a hook tells it to
    tells_after: bool = False  # it takes a hook's text only after a call, not before
    is_plugin: bool = False  # Soul's plugin calls the hooks
    asks_for_trust: bool = False  # in a hook, and again whenever its command changes
    starts_servers_elsewhere: bool = False  # than in the folder where it works

    def tool_effects(self) -> dict[str, Effect]:
        """What its tools do to a turn, by their names in lower case."""
        effects = dict(self.other_tools)
        effects.update((name.lower(), "shell") for name in self.shell_tools)
        for name, tool in self.file_tools.items():
            if isinstance(tool, PatchTool):
                effects[name.lower()] = "patch"
            elif isinstance(tool, FileTool) and tool.access != "read":
                effects[name.lower()] = "write"
        return effects
