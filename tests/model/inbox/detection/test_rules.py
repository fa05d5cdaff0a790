import pytest

from soul.model.inbox.detection.rules import find_rules


def only_rule(prompt):
    (rule,) = find_rules(prompt)
    return rule


@pytest.mark.parametrize(
    "prompt",
    [
        "Always use pnpm, never npm.",
        "Never commit unless I ask.",
        "I prefer tabs over spaces.",
        "以后都用中文回答",
        "今後は必ず日本語で答えてください",
    ],
)
def test_a_short_plain_rule_is_suggested_as_it_stands(prompt):
    rule = only_rule(prompt)
    assert (rule.text, rule.quote, rule.layer, rule.suggested) == (prompt, prompt, "system", True)


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("记住：提交信息用中文", "提交信息用中文"),
        ("Fix the header. From now on, run the linter first.", "Run the linter first."),
        ("add to AGENTS.md: migrations are never edited", "migrations are never edited"),
    ],
)
def test_the_announcement_is_left_out_of_the_line(prompt, text):
    rule = only_rule(prompt)
    assert (rule.text, rule.suggested) == (text, True)


@pytest.mark.parametrize(
    "prompt",
    [
        "it always crashes",
        "the button should always be visible",
        "I prefer option B",
        "why does it never finish?",
        "记住登录状态",
    ],
)
def test_a_keyword_that_does_not_convince_is_a_maybe(prompt):
    rule = only_rule(prompt)
    assert (rule.cue, rule.suggested) == ("keyword", False)


@pytest.mark.parametrize("prompt", ["don't add comments", "use bun, not node", "不要写注释"])
def test_a_plain_correction_is_a_maybe(prompt):
    rule = only_rule(prompt)
    assert (rule.cue, rule.suggested) == ("correction", False)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "add a dark mode",
        "look:\n```\n# Always use tabs\n```",
        "> Never commit unless I ask.",
        "warning: value is never read",
        'The banner reads "Always wear a helmet. Never ride at night." in red',
    ],
)
def test_tasks_and_pasted_text_yield_nothing(prompt):
    assert find_rules(prompt) == []


def test_a_rule_about_this_project_goes_to_the_project():
    assert only_rule("In this repo always run make check.").layer == "project"
