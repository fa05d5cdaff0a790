"""Tools for the project's settings."""

from typing import Annotated

from msgspec import Meta

from soul.mcp.tool import Tool, list_of
from soul.model.base.arguments import Json, ToolArguments
from soul.model.caller import Caller, ProjectWishes
from soul.model.projects.references import describe_references


class WantedFolder(ToolArguments, frozen=True):
    path: str
    note: Annotated[str, Meta(description="What is there.")] = ""


class Update(ToolArguments, frozen=True):
    name: Annotated[str | None, Meta(description="The name shown in Soul.")] = None
    reference_dirs: Annotated[
        tuple[WantedFolder, ...], list_of("Folders to ask for. Those already listed stay.")
    ] = ()
    remove_reference_dirs: Annotated[tuple[str, ...], list_of("Paths to take off the list.")] = ()
    extra_prompt: Annotated[
        str | None, Meta(description="An instruction for every session in this project.")
    ] = None
    sandbox: Annotated[
        bool | None, Meta(description="Whether file tools are kept to the project.")
    ] = None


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


def project_update(caller: Caller, arguments: Update) -> Json:
    """Change this project's settings. A new reference directory or note, switching the sandbox
    off, and an extra prompt are only requests: they wait in Soul's inbox for the user."""
    wishes = ProjectWishes(
        name=arguments.name,
        add_references=[(folder.path, folder.note) for folder in arguments.reference_dirs],
        remove_references=arguments.remove_reference_dirs,
        extra_prompt=arguments.extra_prompt,
        sandbox=arguments.sandbox,
    )
    pending = [waiting._asdict() for waiting in caller.update_project(wishes)]
    return {"success": True, "project": project_get(caller, ToolArguments()), "pending": pending}


TOOLS = (
    Tool(project_get, "Get the project's settings", ToolArguments, read_only=True),
    Tool(project_update, "Change the project's settings", Update, overwrites=True),
)
