import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.rules.likeness.overlap import are_alike, lookup_keys, terms_of
from soul.model.rules.recurrence import recurring_clauses


def in_own_sessions(*texts):
    return [(str(number), text) for number, text in enumerate(texts)]


def test_groups_hold_the_exact_words_and_come_best_first():
    messages = in_own_sessions(
        "Draw the chart, check it with playwright",
        "Rename the page, don't add docstrings.",
        "Check it with Playwright",
        "Sort the list. Do not add docstrings",
    )
    assert recurring_clauses(messages) == [
        [(1, "don't add docstrings"), (3, "Do not add docstrings")],
        [(0, "check it with playwright"), (2, "Check it with Playwright")],
    ]


def test_one_session_is_no_recurrence():
    assert recurring_clauses([("a", "keep answers brief")] * 3) == []


@pytest.mark.parametrize(
    "command",
    [
        *("commit and push", "ok, continue", "restart the dev server", "don't change any code"),
        *("提交并推送", "继续", "先不要改代码", "コミットしてプッシュして", "続けてください"),
    ],
)
def test_routine_commands_are_left_out(command):
    assert recurring_clauses(in_own_sessions(*[command] * 5)) == []


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("don't add a footer to commit messages", "do not add a footer to commit messgaes", True),
        ("don't add a footer to commit messages", "don't add a footer", True),
        ("ask me if anything is unclear", "有疑问就先问我", True),
        ("説明は簡潔にして", "簡潔に説明してください", True),
        ("add comments", "don't add comments", False),
        ("install the packages with pnpm", "install the packages with yarn", False),
        ("wrap long lines at 80", "wrap long lines at 100", False),
    ],
)
def test_likeness_forgives_retyping_but_not_another_choice(one, other, is_alike):
    a, b = terms_of(one), terms_of(other)
    assert (are_alike(a, b) and bool(set(lookup_keys(a)) & set(lookup_keys(b)))) == is_alike


@given(st.text(), st.text())
def test_any_clause_is_a_part_of_its_message(before, after):
    messages = in_own_sessions(*[f"{before}, don't add docstrings, {after}"] * 2)
    for group in recurring_clauses(messages):
        assert all(clause in messages[index][1] for index, clause in group)
