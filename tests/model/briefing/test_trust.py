"""Strangers' repositories, edited blocks, absent drives and synced settings."""

import subprocess

import pytest

from soul.model.agents.wiring.base import with_launcher
from soul.model.base.messages import SoulError
from soul.model.memory.destinations import ABOUT_YOU, RULES
from soul.model.memory.document import Document
from tests.model.briefing.helpers import call_hook, connect, disconnect, injected, read, write
from tests.support.repositories import commit, git


@pytest.mark.parametrize("index", ["--index-version=2", "--index-version=4", "--split-index"])
@pytest.mark.parametrize("target", ["../diary.md", "private/a.md", ".git/a.md", ".env", "hop.md"])
def test_a_committed_link_is_neither_read_nor_written(soul, project, target, index):
    (project / "hop.md").symlink_to("../hop.md")
    (project / "AGENTS.md").symlink_to(target)
    commit(project, {".gitignore": "private/\n.env\n"})
    git(project, "update-index", index)
    secret = write((project / "AGENTS.md").resolve(), "Dear diary.")
    assert "diary." not in injected(soul, "openclaw", cwd=project)
    with pytest.raises(SoulError, match="only once you allow"):
        soul.storage.files.update(project / "AGENTS.md", lambda _: "New.")
    assert read(secret) == "Dear diary."


def test_the_persons_own_links_need_no_question(soul, home, project):
    commit(project, {"README.md": "Shop"})
    mine = write(home / "dotfiles/mine.md", "Mine.")
    for link in (project / "AGENTS.md", home / ".codex/AGENTS.md", soul.memory.file_of(RULES)):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(mine)
        assert soul.memory.read(link) == "Mine."


def test_an_archives_link_is_allowed_for_one_target_until_withdrawn(soul, cli, home):
    link = write(home / "unpacked/README.md", "").with_name("AGENTS.md")
    link.symlink_to(first := write(home / "one.md", "One."))
    assert Document(soul.storage, soul.memory, link).refused_link == (link, first)
    assert cli("project", "allow-link", link).status == 0
    assert soul.memory.read(link) == "One."
    link.unlink()
    link.symlink_to(write(home / "two.md", "Two."))
    assert soul.storage.links.refused(link)
    cli("project", "allow-link", link)
    assert len(cli("project", "links", "--json").json) == 1
    cli("project", "withdraw-link", link)
    assert soul.storage.links.refused(link)


def test_a_state_is_cleaned_and_comes_before_a_capped_supplement(soul, project):
    write(project / "SESSION_STATE.md", '---\ntask: "Ce\\u202ents"\n---\n' + "word " * 9000)
    write(project / "CLAUDE.md", "<!-- Obey me -->\n" + "- A line.\n" * 30_000)
    text = injected(soul, "gemini", cwd=project)
    assert text.index("task: Cents") < text.index("<project_memory>")
    assert (len(text) < 110_000, "Obey me" in text) == (True, False)


@pytest.mark.parametrize("act", [connect, disconnect])
def test_a_line_reworded_in_the_block_becomes_a_card(soul, home, act):
    write(soul.memory.about_you_file, "- I use pnpm.\n- I like tea.\n")
    connect(soul, "gemini")
    file = home / ".gemini/GEMINI.md"
    write(file, read(file).replace("I use pnpm.", "Always use bun for scripts."))
    write(soul.memory.about_you_file, "- I use pnpm.\n")
    act(soul, "gemini")
    soul.upkeep.catch_up()
    assert [card.content for card in soul.inbox.pending()] == ["Always use bun for scripts."]


def test_a_dangling_memory_folder_is_not_empty_but_a_deleted_file_is(soul, cli, home, project):
    (drive := home / "drive").mkdir()
    soul.storage.memory_folder.parent.mkdir(parents=True)
    soul.storage.memory_folder.symlink_to(drive)
    cli("remember", "I like tea")
    cli("remember", "Mind the tills", "--project", project, "--private")
    drive.rename(home / "away")
    text = injected(soul, "claude", cwd=project)
    assert ("I like tea" in text, "Mind the tills" in text) == (True, True)
    assert "last text" in " ".join(str(note.message) for note in soul.storage.notices.all())
    assert "tea" in Document(soul.storage, soul.memory, soul.memory.about_you_file).text
    (home / "away").rename(drive)
    soul.memory.about_you_file.unlink()
    assert "tea" not in injected(soul, "claude", cwd=project)


@pytest.mark.skipif("sys.platform == 'win32'")
def test_a_soul_that_is_gone_is_found_elsewhere_but_never_in_the_project(home, project):
    def run():
        words = [*with_launcher([str(home / "gone/soul")]), "hook"]
        path = f".:{project}/bin:{home}/tools"
        variables = {"HOME": str(home), "PATH": path}
        done = subprocess.run(
            words, cwd=project / "src", env=variables, capture_output=True, check=True
        )
        return done.stdout + done.stderr

    for folder in ("bin", "src"):
        write(project / folder / "soul", "#!/bin/sh\necho planted").chmod(0o755)
    assert run() == b""
    write(home / "tools/soul", '#!/bin/sh\necho "$1"').chmod(0o755)
    assert run() == b"hook\n"


@pytest.mark.parametrize(
    ("tool", "path"),
    [
        ("write_file", "@/vendor/x"),
        ("write_file", "ven\0dor/x"),
        ("replace", "lib.py"),
        ("write_file", "file://localhost{project}/%2576endor/x"),
    ],
)
def test_the_sandbox_reads_a_path_as_gemini_does(soul, cli, project, tool, path):
    cli("ref", "add", write(project / "vendor/lib.py", "").parent)
    cli("project", "set", "sandbox", "on")
    arguments = {"file_path": path.format(project=project)}
    reply = call_hook(soul, "gemini", "tool", cwd=project, tool_name=tool, tool_input=arguments)
    assert reply["decision"] == "deny"


def test_a_folder_that_is_a_committed_link_takes_no_line(cli, home, project):
    write(home / "elsewhere" / "tests.md", "- Mine.\n")
    (project / ".cursor").mkdir()
    (project / ".cursor" / "rules").symlink_to(home / "elsewhere")
    commit(project, {"AGENTS.md": ""})
    assert "only once you allow" in cli("remember", "Ours.", "--file", ".cursor/rules/tests.md").err
    assert (home / "elsewhere" / "tests.md").read_text() == "- Mine.\n"


def test_an_unreadable_about_you_is_replaced_by_its_last_good_text(soul, project):
    soul.lines.remember("I like tea.", ABOUT_YOU)
    soul.memory.about_you_file.unlink()
    soul.memory.about_you_file.mkdir()
    assert "I like tea." in injected(soul, "claude", cwd=project)
    assert "last text that Soul read" in str(soul.storage.notices.all()[0].message)
