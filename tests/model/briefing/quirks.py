"""Setups in which an agent loads other files than one would think.

Each writes files that hold probes, and gives the folder where the session starts. A probe is named
for what becomes of it. tests/real_agents holds the same setups against the real clients.
"""

import json
import re

from soul.model.agents.claude.instructions import slug_of
from tests.model.briefing.helpers import write
from tests.support.repositories import git


def probes_in(text):
    return sorted(re.findall(r"(?:ARRIVES|LOST)-\w+", text))


def lay_out(folder, files):
    for name, content in files.items():
        write(folder / name, content if isinstance(content, str) else json.dumps(content))
    return folder


def worktree(project, folder):
    for words in (["init"], ["commit", "--allow-empty", "-m."], ["worktree", "add", folder]):
        git(project, *words)
    return folder


def trust(home, project, level, more=""):
    write(home / ".codex/config.toml", f"{more}\n[projects.'{project}']\ntrust_level = '{level}'\n")


def claude_imports(home, project):
    hops = {f"{hop}.md": f"ARRIVES-{hop} @{hop + 1}.md" for hop in range(1, 5)}
    named = {"dot.md": "ARRIVES-dot", "bold.md": "ARRIVES-bold", "data.bin": "LOST-bin"}
    main = "@1.md and **@bold.md** and @data.bin and @dot.md."
    return lay_out(project, {"CLAUDE.md": main, "5.md": "LOST-5", **hops, **named})


def claude_rules(home, project):
    rules = lay_out(
        project / ".claude/rules",
        {
            "all.md": '---\npaths: "**"\n---\nARRIVES-all',
            "listed.md": '---\npaths:\n  - "**"\nname: x\n---\nARRIVES-listed',
            "some.md": '---\npaths: ["**", "src/**"]\n---\nLOST-some',
        },
    )
    (rules / "linked.md").symlink_to(write(home / "elsewhere.md", "LOST-linked"))
    return project


def claude_excludes(home, project):
    excludes = ["**/CLAUDE.md", "**/rules/{a,b}.md", ".claude/rules/relative.md"]
    return lay_out(
        project,
        {
            ".claude/settings.json": {"claudeMdExcludes": excludes},
            "CLAUDE.md": "LOST-excluded",
            "AGENTS.md": "ARRIVES-unshadowed",
            ".claude/rules/b.md": "LOST-braces",
            ".claude/rules/relative.md": "ARRIVES-relative",
        },
    )


def claude_worktree(home, project):
    lay_out(project, {"CLAUDE.md": "LOST-main", ".claude/rules/a.md": "LOST-rule"})
    return lay_out(worktree(project, project / ".claude/worktrees/w"), {"AGENTS.md": "ARRIVES-own"})


def claude_notes(home, project):
    notes = "- A note.\n" * 199 + "ARRIVES-200\n- Another.\nLOST-202\n"
    write(home / ".claude/projects" / slug_of(project) / "memory/MEMORY.md", notes)
    return project


def claude_long_notes(home, project):
    notes = f"{'🙂' * 499}\n" * 25 + f"ARRIVES-last\n{'x' * 99}\nLOST-past\n"
    write(home / ".claude/projects" / slug_of(project) / "memory/MEMORY.md", notes)
    return project


FRONT_MATTERS = {
    "LOST-blank": 'KEY:\n  - "web/**"\n',
    "LOST-comment": "KEY:\n# the shop\n  - web/**",
    "LOST-glob": "KEY: **/*.ts",
    "LOST-colon": "description: a: b\nKEY: web/**",
    "LOST-quoted": '"KEY": web/**',
    "ARRIVES-glob": "KEY: **",
    "ARRIVES-comment": 'KEY: "**" # was web/**',
    "ARRIVES-colon": "description: no KEY: here",
    "ARRIVES-empty": "KEY: []",
}


def rules_with_front_matter(folder, ending, key):
    for probe, front in FRONT_MATTERS.items():
        text = f"\ufeff--- \n{front.replace('KEY', key)}\n---\n{probe}\n".replace("\n", "\r\n")
        write(folder / f"{probe.lower()}{ending}", text)


def claude_front_matter(home, project):
    rules_with_front_matter(project / ".claude/rules", ".md", "paths")
    return project


def claude_excluded_import(home, project):
    settings = {"claudeMdExcludes": ["**/more.md", "**/.claude/CLAUDE.md"]}
    write(home / ".claude/CLAUDE.md", "LOST-global")
    files = {"CLAUDE.md": "ARRIVES-own @more.md", "more.md": "LOST-import"}
    return lay_out(project, files | {".claude/settings.json": settings})


def copilot_front_matter(home, project):
    rules_with_front_matter(project / ".github/instructions", ".instructions.md", "applyTo")
    return project


def gemini_boundary(home, project):
    lay_out(home, {".gemini/settings.json": {"context": {"memoryBoundaryMarkers": [".root"]}}})
    write(project / "GEMINI.md", "LOST-above")
    return lay_out(project / "api", {".root": "", "GEMINI.md": "ARRIVES-api"})


def codex_untrusted_project(home, project):
    trust(home, project, "untrusted")
    return lay_out(worktree(project, home / "w"), {"AGENTS.md": "LOST-untrusted"})


def codex_limit_of_a_trusted_project(home, project):
    trust(home, project, "trusted")
    text = f"ARRIVES-head\n{'x' * 100}\nLOST-tail"
    return lay_out(project, {".codex/config.toml": "project_doc_max_bytes = 99", "AGENTS.md": text})


def codex_limit_of_an_unknown_project(home, project):
    text = f"{'x' * 100}\nARRIVES-tail"
    return lay_out(project, {".codex/config.toml": "project_doc_max_bytes = 99", "AGENTS.md": text})


def codex_root_markers(home, project):
    trust(home, project, "trusted", "project_root_markers = ['.root']")
    write(project / "AGENTS.md", "LOST-above")
    return lay_out(project / "api", {".root": "", "AGENTS.md": "ARRIVES-api"})


def opencode_instructions(home, project):
    settings = {"instructions": ["AGENTS.local.md"]}
    return lay_out(project, {".opencode/opencode.json": settings, "AGENTS.local.md": "ARRIVES-own"})


def gemini_notes(home, project):
    lay_out(
        home / ".gemini",
        {
            "projects.json": {"projects": {str(project): "shop"}},
            "tmp/shop/.project_root": str(project),
            "tmp/shop/memory/MEMORY.md": "ARRIVES-notes",
        },
    )
    return project


def openclaw_total_limit(home, project):
    half = "- Filler.\n" * 950
    files = {
        f"{name}.md": f"{half}ARRIVES-{name}\n{half}" for name in ("AGENTS", "SOUL", "IDENTITY")
    }
    lay_out(
        home / ".openclaw/workspace", files | {"MEMORY.md": f"ARRIVES-top\n{half}LOST-mid\n{half}"}
    )
    return project


def copilot_imports(home, project):
    lay_out(home, {"above.md": "LOST-above", ".copilot/near.md": "ARRIVES-near"})
    lay_out(home, {".copilot/copilot-instructions.md": "@near.md and @../above.md"})
    files = {f"{hop}.md": f"@{hop + 1}.md ARRIVES-hop{hop}" for hop in range(1, 9)}
    files |= {"9.md": "LOST-hop9", "AGENTS.md": "See @1.md. Not `@code.md`", "code.md": "LOST-code"}
    return lay_out(project, files | {"GEMINI.md": "@other.md", "other.md": "LOST-other"})


def copilot_rules(home, project):
    lay_out(
        home / ".copilot/instructions", {"a/b.instructions.md": "ARRIVES-own", "c.md": "LOST-c"}
    )
    rules = {
        "all": "---\napplyTo: '**/*'\n---\nARRIVES-all",
        "some": "---\napplyTo: 'src/**,**'\n---\nLOST-some",
        "review": "---\nexcludeAgent: coding-agent\n---\nLOST-review",
    }
    lay_out(project, {f".github/instructions/{n}.instructions.md": t for n, t in rules.items()})
    scoped = "---\npaths:\n  - src/**\n---\nLOST-scoped"
    return lay_out(project / ".claude/rules", {"a.md": "ARRIVES-rule", "b.md": scoped}).parents[1]


def copilot_folders(home, project):
    files = {
        ".github/copilot-instructions.md": "ARRIVES-same",
        "CLAUDE.md": "ARRIVES-same",
        ".claude/CLAUDE.md": "LOST-top",
        "api/.claude/CLAUDE.md": "ARRIVES-between",
        "api/.claude/rules/a.md": "LOST-between",
        "api/v1/.claude/CLAUDE.md": "LOST-here",
        "api/v1/.claude/rules/a.md": "ARRIVES-here",
    }
    return lay_out(project, files) / "api/v1"


# Each name starts with its agent's.
QUIRKS = (
    claude_imports,
    claude_rules,
    claude_excludes,
    claude_worktree,
    claude_notes,
    claude_long_notes,
    claude_front_matter,
    claude_excluded_import,
    copilot_front_matter,
    gemini_boundary,
    codex_untrusted_project,
    codex_limit_of_a_trusted_project,
    codex_limit_of_an_unknown_project,
    codex_root_markers,
    opencode_instructions,
    gemini_notes,
    openclaw_total_limit,
    copilot_imports,
    copilot_rules,
    copilot_folders,
)


def set_up(quirk, home, project):
    """Gives the agent, the session's folder, and the probes that should arrive."""
    folder = quirk(home, project)
    written = {probe for path in home.rglob("*.md") for probe in probes_in(path.read_text("utf-8"))}
    arriving = sorted(probe for probe in written if probe.startswith("ARRIVES"))
    return quirk.__name__.partition("_")[0], folder, arriving
