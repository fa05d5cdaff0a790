"""Applies a project's sandbox to one tool call."""

from pathlib import Path

from soul.model.agents.hooks import Hooks, Payload, patch_paths, text_of
from soul.model.projects.sandbox import Sandbox
from soul.model.projects.service import Projects


def guard(hooks: Hooks, projects: Projects, payload: Payload, cwd: Path) -> Payload | None:
    """Silence leaves the call to the agent's own approval; only a reference is ever allowed."""
    arguments = payload.get("tool_input")
    if not isinstance(arguments, dict):
        return None
    call = hooks.tool_call(text_of(payload, "tool_name"), arguments)
    around = [projects.around(folder) for folder in (hooks.started_in(), cwd) if folder]
    # A submodule or a vendored repository is a project too, but inside this one's sandbox.
    around += [projects.get(outer) for outer in around[-1].path.parents]
    project = next((project for project in around if project.sandbox), None)
    if call is None or project is None:
        return None
    own = hooks.own_paths(payload, project.path)
    if call.access == "read":
        own += hooks.own_reading(payload)
    sandbox = Sandbox(project, hooks.instructions.locations.home, own)
    written = [*call.paths, *patch_paths(call.patch)]
    paths = [*written, *(reading for path in written for reading in hooks.readings(path))]
    paths += hooks.guesses(call, cwd, (reference.path for reference in project.reference_dirs))
    verdict = sandbox.decide_all(call.access, dict.fromkeys(paths), cwd)
    if verdict.answer == "deny":
        return hooks.deny(f"Soul's sandbox refused this: {verdict.reason}")
    return hooks.allow(str(verdict.reason)) if verdict.place == "reference" else None
