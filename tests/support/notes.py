"""Writes notes as Claude Code does."""

from soul.model.agents.claude.instructions import slug_of


def notes_folder(home, project):
    return home / ".claude" / "projects" / slug_of(project) / "memory"


def note_text(body, kind="feedback", description="What it is about"):
    return (
        f"---\nname: a-note\ndescription: {description}\nmetadata:\n  type: {kind}\n---\n\n{body}\n"
    )


def add_note(home, project, name, body, kind="feedback", *, hook="a hook", log=None, **fields):
    """Write a topic file and, with a `hook`, its line in the index. `log` records the calls."""
    folder = notes_folder(home, project)
    folder.mkdir(parents=True, exist_ok=True)
    file, index = folder / f"{name}.md", folder / "MEMORY.md"
    written = {file: note_text(body, kind, **fields)}
    if hook:
        earlier = index.read_bytes().decode() if index.exists() else ""
        written[index] = f"{earlier}- [{name}]({file.name}) — {hook}\n"
    for path, text in written.items():
        path.write_bytes(text.encode())
        if log:
            log.tool("Write", {"file_path": str(path), "content": text})
    return file
