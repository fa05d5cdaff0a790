import pytest

from soul.model import overview as shared_lines
from tests.model.briefing.helpers import write


@pytest.fixture
def shared(soul, home):
    """The lines that projects with these files share, and the numbers of those that have each."""

    def shared(*texts):
        lines = soul.overview.shared_lines()
        roots = [write(home / str(n) / "AGENTS.md", text).parent for n, text in enumerate(texts)]
        for root in roots:
            lines.take(root)
        return [(line.text, [int(p.name) for p in line.projects]) for line in lines.among(roots)]

    return shared


def test_lines_are_matched_by_meaning_and_the_most_shared_come_first(shared):
    assert shared(
        "- 提交信息用中文。\n- Never push to main.\n- Use pnpm.\n",
        "Don't push to main.\r\n\r\n* Use npm.\r\n",
        "- Do not push to main\n- 提交信息用中文\n",
    ) == [("Never push to main.", [0, 1, 2]), ("提交信息用中文。", [0, 2])]


def test_a_line_said_twice_in_one_project_is_not_shared(shared):
    assert shared("- Never push to main.\n- Don't push to main.\n", "- Use pnpm.\n") == []


def test_what_about_you_says_and_what_is_no_rule_are_left_out(shared, soul):
    write(soul.memory.about_you_file, "- Don't push to main.\n")
    text = (
        "# Testing\nThis file provides guidance to Claude Code when working with code.\n\n"
        "@AGENTS.md\n\nBefore a release:\n- `npm test` - runs the tests\n  - Only on Linux.\n"
        "- Never push to main.\n\n```\n- Use tabs.\n```\n"
    )
    assert shared(text, text) == []


def test_comparisons_grow_with_the_lines_and_not_with_their_pairs(shared, monkeypatch):
    compared, same_rule = [], shared_lines.same_rule
    monkeypatch.setattr(shared_lines, "same_rule", lambda *p: compared.append(p) or same_rule(*p))
    lines = [f"- Always deploy the service number {n} carefully.\n" for n in range(1000)]
    assert shared("".join(lines), lines[0]) == [(lines[0][2:-1], [0, 1])]
    assert len(compared) < 50 * len(lines)
