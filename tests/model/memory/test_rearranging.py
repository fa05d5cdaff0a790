import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.base.messages import SoulError
from soul.model.memory.destinations import ABOUT_YOU, RULES
from soul.model.memory.links import is_markdown, link_at
from soul.model.memory.markdown.sections import move_lines, move_section, sections_of
from soul.model.memory.markdown.selection import Selection
from soul.model.memory.tree import Tree

LINES = st.sampled_from(["# A", "## B", "### C", "D\n---", "- e", "", "```", "f"])


def test_sections_nest_and_code_has_none():
    sections = sections_of("A\n===\n\n## [B](b.md)\n```\n# no\n```\n\n# C\n")
    assert [(s.title, s.depth, s.lines, s.body) for s in sections] == [
        ("A", 0, range(8), range(2, 7)),
        ("B", 1, range(3, 8), range(4, 7)),
        ("C", 0, range(8, 9), range(9, 9)),
    ]


def test_a_section_does_not_leave_its_parent():
    text = "# A\n## B\n# C\n## D\n"
    sections = sections_of(text)
    assert move_section(text, sections, sections[1], down=True) == (text, 0)


@given(st.lists(LINES, min_size=1).map("\n".join), st.booleans())
def test_moving_keeps_every_line_and_says_where_it_went(text, down):
    lines = text.split("\n")
    sections = sections_of(text)
    moves = [(s.lines.start, move_section(text, sections, s, down=down)) for s in sections]
    moves += [(at, move_lines(text, range(at, at + 1), down=down)) for at in range(len(lines))]
    for start, moved in moves:
        after = moved.text.split("\n")
        assert (sorted(after), after[start + moved.by]) == (sorted(lines), lines[start])


def test_sent_lines_are_found_where_they_have_moved_and_join_a_list(soul):
    memory = soul.memory
    memory.prepare(memory.file_of(RULES))
    memory.about_you_file.write_bytes(b"- new\r\n- a\r\n  - b\r\n- c\r\n")
    memory.file_of(RULES).write_bytes(b"- x\n")
    selection = Selection.around("- a\n  - b\n- c\n", 0)
    soul.lines.move(selection, ABOUT_YOU, RULES)
    sent = (b"- new\r\n- c\r\n", b"- x\n- a\n  - b\n")
    assert (memory.about_you_file.read_bytes(), memory.file_of(RULES).read_bytes()) == sent
    with pytest.raises(SoulError, match="no longer in the file"):
        soul.lines.move(selection, ABOUT_YOU, RULES)
    assert (memory.about_you_file.read_bytes(), memory.file_of(RULES).read_bytes()) == sent


@pytest.mark.parametrize(
    ("line", "column", "address"),
    [
        ("See [`a.md`](docs/a.md) or `b/c.py:3`.", 7, "docs/a.md"),
        ("See [`a.md`](docs/a.md) or `b/c.py:3`.", 38, "b/c.py:3"),
        ("见 https://a.example/b。", 0, "https://a.example/b"),
        ("@docs/style.md", 0, "docs/style.md"),
        ("Run `make`.", 6, None),
    ],
)
def test_the_nearest_link_is_taken(line, column, address):
    assert link_at(line, column) == (address and (address,))


def test_a_symlink_is_judged_by_what_it_leads_to(project, home):
    (home / "run.sh").touch()
    (project / "notes.md").symlink_to(home / "run.sh")
    assert not is_markdown(project / "notes.md")
    with pytest.raises(SoulError, match="not in this project"):
        link_at("notes.md", 0).locate(project, project, home)


def test_completions_stay_in_the_project(soul, project):
    for name in ("lib/Routes", "lib/node_modules"):
        (project / name).mkdir(parents=True)
    (project / "lib/run.py").touch()
    complete = Tree(project, soul.storage.files).completions
    assert complete("lib/") == complete("lib/r") == ["lib/Routes/", "lib/run.py"]
    assert complete("../") == complete("/") == []
