"""Tools for the project's settings."""

from soul.mcp.tool import Tool
from soul.model.base.arguments import Json, ToolArguments
from soul.model.caller import Caller, ProjectWishes
from soul.model.projects.references import describe_references


def project_get(caller: Caller, arguments: ToolArguments) -> Json:
    """Get this project's settings: its name, extra prompt, sandbox switch, and the reference
    directories that you may read but not write."""
    project = caller.project
    return {
        "name": project.title,
        "path": str(project.path),
        "memoryFile": str(project.memory_file),
        "referenceDirs": describe_references(project),
        "extraPrompt": caller.soul.memory.extra_prompt(project),
        "sandbox": project.sandbox,
    }


def project_update(caller: Caller, arguments: ProjectWishes) -> Json:
    """Change this project's settings. A new reference directory or note, switching the sandbox
    off, and an extra prompt are only requests: they wait in Soul's inbox for the user."""
    pending = [waiting._asdict() for waiting in caller.update_project(arguments)]
    return {"success": True, "project": project_get(caller, ToolArguments()), "pending": pending}


TOOLS = (
    Tool(project_get, "Get the project's settings", ToolArguments, read_only=True),
    Tool(project_update, "Change the project's settings", ProjectWishes, overwrites=True),
)
