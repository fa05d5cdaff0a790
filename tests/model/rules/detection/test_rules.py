import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.rules.detection.rules import find_rules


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
        ('Add "never use var" to CLAUDE.md', "never use var"),
        ("fix the header and from now on run the linter first", "run the linter first"),
        ("the tests need redis, remember that for next time", "the tests need redis"),
        ("把这条写进 AGENTS.md：发版前先打 tag", "发版前先打 tag"),
        ("修复这个错误，用中文回答", "用中文回答"),
        ("The staging db is read-only. Remember that.", "The staging db is read-only."),
        ("Thanks! Also, never edit the .env file please.", "Never edit the .env file."),
        ("- **Always** ignore `**/dist/**`", "Always ignore `**/dist/**`"),
        ("Could you always lint before you commit?", "Always lint before you commit"),
        ("When you test, remember to use uv", "When you test, remember to use uv"),
        ("Always use a linter, e.g. ruff. Now fix it.", "Always use a linter, e.g. ruff."),
        ("No-op commits must never be pushed", "No-op commits must never be pushed"),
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
        "Never do that again.",
    ],
)
def test_a_keyword_that_does_not_convince_is_a_maybe(prompt):
    rule = only_rule(prompt)
    assert (rule.cue, rule.suggested) == ("keyword", False)


@pytest.mark.parametrize(
    "prompt", ["don't add comments", "use bun, not node", "不要写注释", "no emojis", "Use tabs"]
)
def test_a_plain_correction_is_a_maybe(prompt):
    rule = only_rule(prompt)
    assert (rule.cue, rule.suggested) == ("correction", False)


def test_a_correction_that_refuses_or_interrupts_the_agent_counts_for_more():
    (interrupting,) = find_rules("use bun, not node", after_interruption=True)
    assert interrupting.score > only_rule("use bun, not node").score
    assert only_rule("no, use bun, not node").suggested


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "add a dark mode",
        "look:\n```\n# Always use tabs\n```",
        "> Never commit unless I ask.",
        "warning: value is never read",
        "~~~\r\nnever closed, and always pasted",
        "<log>\nAlways use tabs.\n</log>",
        "    # always use tabs",
        "restart: always",
        "src/a.ts:3:7 prefer const",
        'The banner reads "Always wear a helmet. Never ride at night." in red',
    ],
)
def test_tasks_and_pasted_text_yield_nothing(prompt):
    assert find_rules(prompt) == []


@pytest.mark.parametrize(
    ("prompt", "is_suggested"),
    [
        ("你以后每次都先跑测试", True),
        ("更新依赖以后每次都报错", False),
        ("之後的腳本都放在 tools 資料夾", True),
        ("重開之後都連不上", False),
        ("請全程使用繁體中文", True),
        ("讓機器人用中文回覆使用者", False),
        ("今後はテストを先に書いてください", True),
        ("今後の予定を整理してください", False),
        ("The lockfile is generated, never edit it", True),
        ("The option is parsed but never read", False),
        ("Remember that we deploy from tags", True),
        ("Remember that helper we had for dates", False),
    ],
)
def test_the_same_cue_is_read_by_its_place_in_the_sentence(prompt, is_suggested):
    assert any(rule.suggested for rule in find_rules(prompt)) == is_suggested


def test_a_rule_about_this_project_goes_to_the_project():
    assert only_rule("In this repo always run make check.").layer == "project"


def test_each_item_of_an_announced_list_is_a_rule():
    rules = find_rules("Remember these:\n1. Specs sit in spec/\n2. Short answers\n\nNow fix it.")
    assert [(rule.text, rule.layer, rule.suggested) for rule in rules] == [
        ("Specs sit in spec/", "project", True),
        ("Short answers", "system", True),
    ]


def test_an_unclosed_tag_hides_nothing():
    assert only_rule("<div>\nNever push to main.").suggested


@pytest.mark.parametrize("filler", ["word ", ". ", '"', "` ", "'a ", "以后都", "never x\n", "ok, "])
def test_a_rule_after_a_megabyte_of_paste_is_found(filler):
    prompt = filler * (1_000_000 // len(filler)) + "\nNever push to main."
    assert "Never push to main." in [rule.text for rule in find_rules(prompt)]


@given(st.text(), st.sampled_from(["always", "never", "remember", "记住", "以后"]), st.text())
def test_any_text_gives_single_lines_and_scores_that_match_the_tier(before, cue, after):
    for rule in find_rules(f"{before} {cue} {after}"):
        assert len(rule.text.splitlines()) == 1
        assert 0 <= rule.score <= 1
        assert rule.suggested == (rule.score >= 0.5)
