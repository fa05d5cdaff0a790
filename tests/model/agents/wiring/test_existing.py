import re

from soul.model.agents.existing import existing_memory
from soul.model.agents.formats.markdown import BEGIN, strip_block, with_block
from tests.model.briefing.helpers import connect, write


def test_global_files_and_own_notes_are_listed_once_without_souls_block(soul, home, project):
    write(soul.memory.about_you_file, "From Soul.")
    slug = re.sub("[^A-Za-z0-9]", "-", str(project))
    write(home / ".claude/CLAUDE.md", "Global.\n")
    write(home / f".claude/projects/{slug}/memory/MEMORY.md", "Noted.\n")
    write(home / ".codex/AGENTS.md", "For Codex.\n")
    write(home / ".openclaw/workspace/SOUL.md", "The assistant's character.\n")
    connect(soul, "codex")
    connect(soul, "gemini")
    found = existing_memory(soul.storage, [project])
    assert [(memory.agent, memory.text, memory.project) for memory in found] == [
        ("claude", "Global.\n", None),
        ("claude", "Noted.\n", project),
        ("codex", "For Codex.\n", None),
    ]


def test_a_block_that_lost_its_end_takes_none_of_the_persons_text():
    damaged = f"{BEGIN}\nOld copy.\nMy own line.\n"
    assert strip_block(with_block(damaged, "New copy.")) == damaged
