from soul.model.agents.claude.instructions import slug_of
from soul.model.agents.registry import SPECS, agent_named
from tests.model.briefing.helpers import write


def test_an_agent_lists_its_files_with_their_owners_and_scopes(soul, home, project):
    scoped = "---\npaths: src/**\n---\n- Sort by id.\n"
    expected = {
        write(home / ".claude/CLAUDE.md", "- Be brief.\n"): ("person", None, False),
        write(home / ".claude/rules/src.md", scoped): ("person", None, True),
        write(home / f".claude/projects/{slug_of(project)}/memory/MEMORY.md", "A note.\n"): (
            "agent",
            project,
            False,
        ),
        write(project / "CLAUDE.md", "- Use uv.\n"): ("team", project, False),
        write(project / "CLAUDE.local.md", "- Port 4100.\n"): ("person", project, False),
        write(project / ".claude/rules/src.md", scoped): ("team", project, True),
    }
    write(project / "GEMINI.md", "- Not for Claude Code.\n")
    claude = agent_named("claude").instructions(SPECS["claude"], soul.storage)
    listed = claude.memory_files(project)
    assert {file.path: (file.owner, file.project, file.is_scoped) for file in listed} == expected
