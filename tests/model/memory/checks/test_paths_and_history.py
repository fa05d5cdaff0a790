"""Which missing paths are dead, by where a file's paths start and by what git remembers."""

import pytest

from tests.support.repositories import commit, git

RULE_FILES = [".claude/rules/e2e.md", ".cursor/rules/web/e2e.mdc", "AGENTS.md"]


@pytest.fixture
def dead(cli):
    def dead(*options):
        out = cli("check", *options).out
        return [line.split()[2] for line in out.splitlines() if "dead-path" in line]

    return dead


def remove(project, name):
    git(project, "rm", "-qr", name)
    commit(project, {})


@pytest.mark.parametrize("name", RULE_FILES)
def test_a_rule_files_paths_start_at_the_folder_that_it_governs(dead, project, name):
    text = "`e2e/traces/`, `../site/cart.mdx`, [b](../site/tax.md) and `e2e/cart.ts`.\n"
    commit(project, {".gitignore": "e2e/traces/\n", "e2e/a.ts": "", name: text})
    assert dead() == ["e2e/cart.ts"]


def test_a_moved_file_is_offered_as_a_rule_file_would_name_it(soul, project):
    commit(project, {"src/lib/tax.ts": "", RULE_FILES[0]: "See `src/tax.ts`.\n"})
    (problem,) = soul.checker.check_file(project / RULE_FILES[0], project)
    assert str(problem.fix.title) == "Change to src/lib/tax.ts"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_path_that_was_there_when_its_line_was_written_is_dead(dead, project, ending):
    commit(project, {"工具/seed.sh": "", "my/new.sh": ""})
    text = f"\ufeffIf in doubt, run `工具/seed.sh`.{ending}- Or `my/new.sh`.{ending}"
    commit(project, {"AGENTS.md": text})
    assert dead() == []
    remove(project, "工具")
    remove(project, "my")
    assert dead() == ["工具/seed.sh", "my/new.sh"]


def test_a_path_that_the_project_never_had_is_dead_only_as_a_link_or_while_it_is_new(dead, project):
    commit(project, {"docs/index.md": ""})
    text = "Der Text steht drüben in `docs/wording.md`. See [it](docs/style.md).\n"
    commit(project, {"AGENTS.md": text})
    assert dead() == ["docs/style.md"]
    (project / "AGENTS.md").write_text(f"{text}Start at `docs/idnex.md`.\n", encoding="utf-8")
    assert dead() == ["docs/style.md", "docs/idnex.md"]


def test_a_line_written_after_the_removal_is_dead_unless_it_says_so(dead, project):
    commit(project, {"bin/seed.sh": "", "bin/ship.sh": ""})
    remove(project, "bin")
    commit(project, {"AGENTS.md": "- Run `bin/seed.sh`.\n- `bin/ship.sh` was removed.\n"})
    assert dead() == ["bin/seed.sh"]


def test_a_shallow_clone_is_judged_by_its_tree(dead, project, home):
    commit(project, {"src/a.ts": ""})
    commit(project, {"AGENTS.md": "See `src/tax.ts`.\n"})
    git(home, "clone", "-q", "--depth", "1", project.as_uri(), "shallow")
    assert dead("--project", home / "shallow") == ["src/tax.ts"]


def test_checking_runs_no_program_that_the_repository_names(dead, project):
    commit(project, {"src/a.ts": "", ".gitattributes": "*.md diff=own\n"})
    commit(project, {"AGENTS.md": "See `src/a.ts`.\n"})
    remove(project, "src")
    git(project, "config", "diff.own.textconv", "touch ran; cat")
    assert dead() == ["src/a.ts"]
    assert not (project / "ran").exists()


def test_checking_a_partial_clone_fetches_nothing(dead, project, home):
    commit(project, {"src/a.ts": "", "AGENTS.md": "One.\n"})
    commit(project, {"AGENTS.md": "One.\n\nSee `src/tax.ts`.\n"})
    git(project, "config", "uploadpack.allowFilter", "true")
    git(home, "clone", "-q", "--filter=blob:none", project.as_uri(), "partial")
    before = git(home / "partial", "count-objects", "-v")
    dead("--project", home / "partial")
    assert git(home / "partial", "count-objects", "-v") == before
