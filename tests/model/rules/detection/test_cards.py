"""A card makes sense alone, holds the whole rule and points at the right memory."""

import textwrap

import pytest

from soul.model.rules.detection.rules import find_rules


def suggested(prompt):
    return [rule.text for rule in find_rules(prompt) if rule.suggested]


def offered(prompt):
    return [rule.text for rule in find_rules(prompt)]


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        (
            "Whenever you add a route, always do this:\n1. write a test.\n2. list it in the docs",
            "Whenever you add a route, always do this: write a test; list it in the docs",
        ),
        ("Never:\n- force push\n- skip the hooks", "Never: force push; skip the hooks"),
        (
            "never do any of the following\n\n* amend commits\n* delete branches",
            "never do any of the following: amend commits; delete branches",
        ),
        (
            "Before every commit:\nrun the linter\nrun the tests",
            "Before every commit: run the linter; run the tests",
        ),
        (
            "Always run this before pushing:\n```sh\nmake check\n```",
            "Always run this before pushing: `make check`",
        ),
        ("每次提交前都要：\n1、跑测试\n2、更新文档", "每次提交前都要：跑测试；更新文档"),
    ],
)
def test_a_lead_in_keeps_its_steps(prompt, text):
    assert offered(prompt) == suggested(prompt) == [text]


def test_each_step_of_a_very_long_list_keeps_the_lead_in():
    steps = [f"commit the files that were generated for build target {n}" for n in range(15)]
    prompt = "\n- ".join(["Never:", *steps])
    assert offered(prompt) == [f"Never: {step}" for step in steps]


@pytest.mark.parametrize(
    "heading",
    ["Rules for this repo:", "## Conventions in this project", "Our house rules:", "本项目规范："],
)
def test_a_heading_lends_its_items_weight_and_scope_but_is_no_card(heading):
    rules = find_rules(f"{heading}\n- always use ruff\n- keep classes small. Split them early.")
    assert [(rule.text, rule.layer, rule.suggested) for rule in rules] == [
        ("always use ruff", "project", True),
        ("keep classes small. Split them early.", "project", True),
    ]


@pytest.mark.parametrize("heading", ["Scoring rules:", "Fix these rules:", "計分規則："])
def test_the_rules_of_the_product_are_not_rules_for_the_agent(heading):
    assert offered(f"{heading}\n- a win gives three points\n- ties give one") == []


def test_a_task_after_a_rule_stays_off_its_card():
    assert offered("Always run the linter. Please fix it.") == ["Always run the linter."]


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("Rename the login page, and never add comments", "never add comments"),
        ("update AGENTS.md to say we always deploy from tags", "we always deploy from tags"),
        ("always use uv, add that to CLAUDE.md", "always use uv"),
        ("以后都用 uv，写到 CLAUDE.md 里", "以后都用 uv"),
        ("不对，不要用 pip 安装依赖", "不要用 pip 安装依赖"),
    ],
)
def test_what_surrounds_a_rule_stays_off_its_card(prompt, text):
    assert suggested(prompt) == [text]


@pytest.mark.parametrize(
    "prompt",
    [
        "remember that tho",
        "from now on put the components in there",
        "以后脚本都放在那个下面",
        "以后都这样做",
        "今後はここに書いてください",
    ],
)
def test_a_fragment_or_a_dangling_reference_is_no_card(prompt):
    assert offered(prompt) == []


def test_a_brief_gives_three_suggestions_and_its_keywords_a_card_each():
    tools = ["ruff", "mypy", "pytest", "docker", "prettier", "eslint"]
    bans = [f"Never skip {tool} before a commit." for tool in tools]
    limits = [f"Don't change the {tool} config." for tool in tools]
    prompt = "\n".join(["The importer reads a ledger and posts it. " * 25, *bans, *limits])
    assert (offered(prompt), len(suggested(prompt))) == (bans, 3)


def test_a_keyword_stays_when_little_is_left_without_it():
    assert offered("记住滚动位置") == ["记住滚动位置"]


@pytest.mark.parametrize("prompt", ["For this repo prefer vitest", "for this project use yarn"])
def test_a_choice_for_this_project_is_suggested(prompt):
    assert [(rule.layer, rule.suggested) for rule in find_rules(prompt)] == [("project", True)]


def test_a_scope_does_not_make_rules_of_tasks():
    rules = find_rules("In this repo:\n- rename the logo\n- never force push")
    assert [(rule.text, rule.layer) for rule in rules] == [("never force push", "project")]


@pytest.mark.parametrize("lead_in", ["Todo:", "The page always fails like this:"])
def test_a_rule_in_any_other_list_stands_alone(lead_in):
    assert suggested(f"{lead_in}\n- blank footer\n- never force push") == ["never force push"]


def test_a_rule_does_not_swallow_the_tasks_after_it():
    assert offered("Always use tabs.\n- fix the footer\n- rename the logo") == ["Always use tabs."]


@pytest.mark.parametrize(
    "prompt",
    [
        "Never use print. Always use the logger instead.",
        "Never use print.\nUse the logger instead.",
        "The lockfile is generated. Never edit it by hand.",
        "Never add dependencies. Unless I ask for one.",
        "以后不要用 pip。改用 uv。",
    ],
)
def test_a_sentence_stays_with_the_one_it_leans_on(prompt):
    assert offered(prompt) == suggested(prompt) == [prompt.replace("\n", " ")]


def test_two_rules_in_a_row_are_two_cards():
    prompt = "Never force push. Always use uv instead of pip."
    assert suggested(prompt) == ["Never force push.", "Always use uv instead of pip."]


@pytest.mark.parametrize("width", [60, 72, 80, 100])
@pytest.mark.parametrize(("first", "later"), [("", ""), ("- ", "  ")])
def test_a_hard_wrapped_rule_is_whole(width, first, later):
    rule = (
        "Always run the linter before you commit anything, even small changes to comments or "
        "docs, and never push commits that leave warnings behind in other files."
    )
    wrapped = textwrap.fill(rule, width, initial_indent=first, subsequent_indent=later)
    assert (offered(wrapped), suggested(wrapped)) == ([rule], [])  # too long to save as it is


def test_lines_without_full_stops_are_not_run_together():
    lines = ["always run the linter before you commit anything to any branch", "never force push"]
    assert suggested("\n".join(lines)) == lines


def test_the_wrapped_part_of_a_pasted_line_is_pasted_too():
    assert offered("⏺ I have changed the parser, so it will\n  never use the old format") == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Always log in with the token [redacted]",
        "记住：测试用的密钥是 [redacted]",
        "Always run this first:\n```\ncd web\nmake\n```",
    ],
)
def test_a_rule_whose_point_is_missing_is_a_maybe_that_cannot_be_lifted(prompt):
    assert [(rule.cue, rule.suggested) for rule in find_rules(prompt)] == [("keyword", False)]


@pytest.mark.parametrize(
    ("prompt", "layer"),
    [
        ("I use a screen reader, so never draw tables and/or diagrams in text.", "system"),
        ("I prefer small modules over big helpers.", "system"),
        ("Always use pathlib, never os.path", "system"),
        ("Never hardcode passwords in config files", "system"),
        ("Always run the tests so that we catch things early", "system"),
        ("In all my projects, always put tests in tests/", "system"),
        ("Never use `eval` in JavaScript.", "system"),
        ("Never run `git reset --hard`", "system"),
        ("never run migrations yourself, save that in your memory", "system"),
        ("For invoices, always round the total down", "project"),
        ("以后积分都向下取整", "project"),
        ("For this project always use yarn", "project"),
        ("Never edit the billing module", "project"),
        ("Never edit src/generated", "project"),
        ("Always run `just check` before committing", "project"),
        ("Remember that prices are in cents", "project"),
        ("以后数据库改动都要写迁移", "project"),
    ],
)
def test_a_rule_is_about_the_person_unless_it_is_about_this_project(prompt, layer):
    assert [rule.layer for rule in find_rules(prompt)] == [layer]
