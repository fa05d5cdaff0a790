"""Tools for the project's settings. An agent may narrow its access, and only ask for more."""

from pathlib import Path

from msgspec.structs import replace

from soul.mcp.caller import Caller
from soul.mcp.schema import Json, array, field, record
from soul.mcp.tool import Tool
from soul.model.base.messages import SoulError
from soul.model.projects.project import Project, Reference
from soul.model.projects.references import checked_reference, describe_references, without_reference
from soul.model.projects.sandbox import Sandbox

LONGEST_NAME = 80


def project_get(caller: Caller, arguments: Json) -> Json:
    """Get this project's settings: its name, extra prompt, sandbox switch, and the reference
    directories that you may read but not write."""
    project = caller.project
    return {
        "name": project.title,
        "path": str(project.path),
        "memoryFile": str(project.memory_file),
        "referenceDirs": describe_references(project),
        "extraPrompt": project.extra_prompt,
        "sandbox": project.sandbox,
    }


def project_update(caller: Caller, arguments: Json) -> Json:
    """Change this project's settings. A new reference directory or note, switching the sandbox
    off, and an extra prompt are only requests: they wait in Soul's inbox for the user."""
    project = caller.project
    if project.extra_prompt and not arguments.get("extraPrompt", project.extra_prompt).strip():
        raise SoulError("Only the user can remove the extra prompt.")
    wanted = [_reference(caller, item) for item in arguments.get("referenceDirs", ())]
    if _narrowed(caller, project, arguments) != project:
        caller.soul.memory.projects.update(project.path, lambda p: _narrowed(caller, p, arguments))
    pending = _request(caller, project, wanted, arguments)
    return {"success": True, "project": project_get(caller, {}), "pending": pending}


def _path(caller: Caller, written: str) -> Path:
    if "\0" in written:
        raise SoulError("There is no folder {path}.", path=repr(written))
    locations = caller.soul.storage.locations
    return locations.expand(written) if written.startswith("~") else caller.folder / written


def _reference(caller: Caller, item: Json) -> Reference:
    project = caller.project
    reference = checked_reference(project.path, _path(caller, item["path"]), item.get("note", ""))
    listed = (known for known in project.reference_dirs if known.path == reference.path)
    return reference if reference.note else next(listed, reference)


def _narrowed(caller: Caller, project: Project, arguments: Json) -> Project:
    """The changes that need nobody's consent."""
    for written in arguments.get("removeReferenceDirs", ()):
        project = without_reference(project, _path(caller, written))
        sandbox = Sandbox(project, caller.soul.storage.locations.home)
        if sandbox.decide("write", written, caller.folder).answer == "allow":
            raise SoulError("Removing {path} would make it writable. Ask the user.", path=written)
    name = " ".join(arguments.get("name", project.name).split())[:LONGEST_NAME]
    return replace(project, name=name, sandbox=project.sandbox or arguments.get("sandbox", False))


def _request(
    caller: Caller, project: Project, wanted: list[Reference], arguments: Json
) -> list[Json]:
    inbox, root, agent = caller.soul.inbox, project.path, caller.agent
    pending = [
        {"id": inbox.request_access(root, agent, add=new), "request": f"Read {new.path}"}
        for new in wanted
        if new not in project.reference_dirs
    ]
    if project.sandbox and arguments.get("sandbox") is False:
        request = inbox.request_access(root, agent, sandbox_off=True)
        pending.append({"id": request, "request": "Switch the sandbox off"})
    if (prompt := arguments.get("extraPrompt", "").strip()) not in ("", project.extra_prompt):
        request = inbox.propose(prompt, root, agent)
        pending.append({"id": request, "request": "Add the prompt to the project's memory"})
    return pending


TOOLS = (
    Tool(project_get, "Get the project's settings", record(), read_only=True),
    Tool(
        project_update,
        "Change the project's settings",
        record(
            name=field("string", "The name shown in Soul."),
            referenceDirs=array(
                record("path", path=field("string"), note=field("string", "What is there.")),
                "Folders to ask for. Those already listed stay.",
            ),
            removeReferenceDirs=array(field("string"), "Paths to take off the list."),
            extraPrompt=field("string", "An instruction for every session in this project."),
            sandbox=field("boolean", "Whether file tools are kept to the project."),
        ),
    ),
)
