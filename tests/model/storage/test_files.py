import errno
import os
import sys
import threading
import time
from pathlib import Path

import pytest

from soul.model.base.messages import SoulError
from soul.model.storage.files import disk
from soul.model.storage.files.files import MEMORY_FILE_LIMIT

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")


def append(text):
    return text + "- new\n"


@pytest.fixture
def files(soul):
    return soul.storage.files


@pytest.fixture
def path(project):
    (project / "AGENTS.md").write_bytes(b"- old\n")
    return project / "AGENTS.md"


@posix_only
def test_a_symlink_and_the_mode_survive(files, path, project):
    path.chmod(0o640)
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    files.update(project / "CLAUDE.md", append)
    assert (project / "CLAUDE.md").is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"- old\n- new\n", 0o640)


def test_hard_links_stay_joined(files, path, project):
    os.link(path, project / "CLAUDE.md")
    files.update(path, lambda text: "x\n")
    assert (project / "CLAUDE.md").read_bytes() == b"x\n"


def test_bom_and_crlf_survive(files, path):
    path.write_bytes(b"\xef\xbb\xbf- old\r\n")
    files.update(path, append)
    assert path.read_bytes() == b"\xef\xbb\xbf- old\r\n- new\r\n"


def test_an_unchanged_text_writes_nothing(files, path, project):
    before = path.stat()
    assert not files.update(path, str).changed
    files.update(project / "absent.md", str)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert not (project / "absent.md").exists()


def test_an_edit_runs_again_when_someone_else_wrote_first(files, path):
    def slow_edit(text):
        if "theirs" not in text:
            path.write_bytes(b"- old\n- theirs\n")
        return append(text)

    files.update(path, slow_edit)
    assert path.read_bytes() == b"- old\n- theirs\n- new\n"


def test_a_read_only_file_is_named_and_left(files, path):
    path.chmod(0o444)
    with pytest.raises(SoulError, match="read-only"):
        files.update(path, append)
    assert path.read_bytes() == b"- old\n"


def test_a_deleted_folder_is_not_brought_back(files, home):
    with pytest.raises(SoulError, match="folder no longer exists"):
        files.update(home / "gone" / "AGENTS.md", append)
    assert not (home / "gone").exists()


def test_a_full_disk_leaves_the_old_file_and_no_litter(files, path, project, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(SoulError, match="disk is full"):
        files.update(path, append)
    assert path.read_bytes() == b"- old\n"
    assert sorted(entry.name for entry in project.iterdir()) == [".git", "AGENTS.md"]


def test_a_file_past_the_limit_is_refused_unread(files, path):
    os.truncate(path, MEMORY_FILE_LIMIT + 1)
    with pytest.raises(SoulError, match="larger than 4 MB"):
        files.read(path)


def test_versions_hold_outside_changes_too(soul, files, path):
    files.update(path, append)
    path.write_bytes(b"- theirs\n")
    files.update(path, append)
    assert [(v.origin, v.read().text) for v in soul.storage.versions.of(path)] == [
        ("soul", "- theirs\n- new\n"),
        ("outside", "- theirs\n"),
        ("soul", "- old\n- new\n"),
        ("outside", "- old\n"),
    ]


def test_a_burst_of_typing_is_thinned_but_deleted_text_is_kept(soul, files, project):
    path = project / "AGENTS.md"
    for text in ("a", "ab", "abc", "abcd", ""):
        files.update(path, lambda _, text=text: text, "typed")
    assert [v.read().text for v in soul.storage.versions.of(path)] == ["", "abcd", "a"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_line_written_to_the_replaced_file_is_brought_over(files, path):
    def finish_late(theirs):
        while os.path.samestat(os.fstat(theirs.fileno()), path.stat()):
            time.sleep(0.001)
        with theirs:
            theirs.write(b"- late\n")

    writer = threading.Thread(target=finish_late, args=(path.open("ab"),))
    writer.start()
    files.update(path, append)
    writer.join()
    assert path.read_bytes() == b"- old\n- late\n- new\n"


def test_on_windows_a_line_written_just_before_the_rename_is_kept(files, path, monkeypatch):
    path.write_text("- one\n")
    rename = Path.replace

    def let_an_editor_in(source, target):
        if target == path:
            monkeypatch.setattr(Path, "replace", rename)
            with path.open("a") as file:
                file.write("- editor\n")
        return rename(source, target)

    monkeypatch.setattr(disk, "_swap_open", disk._swap_closed)
    monkeypatch.setattr(Path, "replace", let_an_editor_in)
    files.update(path, lambda text: "- zero\n" + text)
    assert path.read_text() == "- zero\n- one\n- editor\n"
    assert not list(path.parent.glob("*.soul-tmp"))


@posix_only
def test_memory_that_links_to_a_key_is_neither_read_nor_written(files, project, home):
    (home / "id_ed25519").write_text("private")
    (project / "AGENTS.md").symlink_to(home / "id_ed25519")
    (project / "CLAUDE.md").symlink_to(".cursorrules")
    with pytest.raises(SoulError, match="only once you allow"):
        files.update(project / "AGENTS.md", append)
    assert files.update(project / "CLAUDE.md", append).changed
