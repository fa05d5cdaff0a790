"""Files that are all markers. Work that grew with the square of their size would never end."""

from soul.model.agents.formats import markdown
from soul.model.briefing.prefix.chunks import chunks
from soul.model.memory.markdown.outline import lines_in

MANY = 200_000


def test_comments_that_never_close_hide_nothing():
    unclosed = "<!-- a\n" * MANY
    assert markdown.without_comments(f"a<!-- b -->{unclosed}") == f"a{unclosed}"
    assert sum(1 for _ in chunks(unclosed.strip())) == MANY


def test_a_long_run_of_backticks_closes_itself():
    assert markdown.mentions("`" * 32 * MANY + " @a.md " + "b" * MANY) == ["a.md"]


def test_every_block_is_stripped():
    assert markdown.strip_block(f"a\n{markdown.BEGIN}\n{markdown.END}\n" * MANY) == "a\n" * MANY


def test_nested_blocks_cover_the_lines_of_the_outermost():
    assert lines_in(range(n, 2 * MANY - n) for n in range(MANY)) == set(range(2 * MANY))
