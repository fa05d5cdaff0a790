import codecs
import os

import pytest

from soul.model.base.messages import SoulError
from soul.model.state.session_states import add_rules, has_rules, with_rules


@pytest.fixture
def states(soul):
    return soul.states


@pytest.fixture
def file(project):
    return project / "SESSION_STATE.md"


def test_the_nearest_file_wins(states, project, file):
    inner = project / "web" / "src"
    inner.mkdir(parents=True)
    (project.parent / file.name).touch()
    assert states.nearest(inner) == file
    (project / "web" / "session_state.md").touch()
    assert states.nearest(inner).samefile(project / "web" / "session_state.md")


def test_a_worktree_shares_the_state_until_it_has_its_own(states, project, file, worktree):
    assert states.nearest(worktree) == worktree / file.name
    file.touch()
    assert states.nearest(worktree) == file
    (worktree / file.name).touch()
    assert states.nearest(worktree) == worktree / file.name


def test_state_goes_stale_as_time_passes(states, file, clock):
    state = states.write(file, {"task": "A"})
    assert (state.fields.project, state.fields.status) == ("shop", "active")
    clock.advance(hours=23)
    assert not states.is_stale(state)
    clock.advance(hours=2)
    assert states.is_stale(state)
    assert not states.is_stale(states.write(file, {"task": "A"}))


def test_stale_state_is_not_presented_as_current(states, file, clock):
    state = states.write(file, {"task": "Checkout", "next_steps": ["Refunds"]})
    assert states.for_prefix(state).endswith("status: active\nnext_steps:\n- Refunds")
    clock.advance(days=2)
    assert "is stale" in states.for_prefix(state)
    assert "Refunds" not in states.for_prefix(state)


def test_a_free_form_file_is_as_old_as_its_last_change(states, file, clock):
    file.write_text("Notes", encoding="utf-8")
    assert not states.is_stale(states.read(file))
    os.utime(file, (0, clock() - 25 * 3600))
    assert states.is_stale(states.read(file))


@pytest.mark.parametrize(
    ("mark", "codec"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (b"", "gbk")],
)
def test_a_file_saved_on_windows_keeps_its_bytes(states, file, mark, codec):
    text = "\r\n---\r\ntask: 修复结账\r\nupdated: 2026-01-01\r\n---\r\n正文\r\n"
    file.write_bytes(mark + text.encode(codec))
    assert states.read(file).fields.task == "修复结账"
    states.write(file, {"task": "退款", "updated": "2026-01-01"})
    assert file.read_bytes() == mark + text.replace("修复结账", "退款").encode(codec)


def test_clearing_keeps_the_file_and_its_body(states, file):
    assert not states.clear(file).exists
    states.write(file, {"task": "A", "next_steps": ["B"]})
    assert states.clear(file).is_empty
    states.write(file, {"task": "A"}, body="Notes\n")
    assert states.clear(file).body == "Notes\n"


def test_a_broken_file_is_left_alone(states, file):
    file.write_bytes(b"---\ntask: [\n---\n")
    for change in (lambda: states.write(file, {"task": "A"}), lambda: states.clear(file)):
        with pytest.raises(SoulError, match="line 2"):
            change()
    assert file.read_bytes() == b"---\ntask: [\n---\n"


def test_a_link_is_followed_only_to_markdown(states, file, home):
    file.symlink_to(file.with_name("notes.md"))
    assert states.write(file, {"task": "A"}).fields.task == "A"
    file.unlink()
    (home / "key").write_text("private", encoding="utf-8")
    file.symlink_to(home / "key")
    assert (states.read(file).body, bool(states.read(file).error)) == ("", True)
    with pytest.raises(SoulError, match="only once you allow"):
        states.write(file, {"task": "A"})


def test_the_rules_are_added_once_and_can_be_undone(soul, project):
    memory = project / "CLAUDE.md"
    memory.write_bytes(b"# Shop\r\n")
    assert add_rules(soul.memory, project)
    assert has_rules(memory.read_text(encoding="utf-8"))
    assert not add_rules(soul.memory, project)
    soul.memory.journal.undo()
    assert memory.read_bytes() == b"# Shop\r\n"


def test_the_rules_stay_out_of_an_unclosed_fence():
    text = with_rules("# Shop\n\n```\ncode\n")
    assert has_rules(text)
    assert text.endswith("-->\n\n```\ncode\n")
