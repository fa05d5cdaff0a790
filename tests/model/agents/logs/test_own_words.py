"""What the clipboard, plugins and hooks add is the same in every agent, and never counts."""

import pytest

from soul.model.agents.logs.wrappers import own_words
from tests.support.logs import ClaudeLog, CodexLog

ASK = "Round the total."
SKILL = "Base directory for this skill: /skills/tdd\nRelative paths in this skill are relative."


@pytest.mark.parametrize("Log", [ClaudeLog, CodexLog])
def test_a_prompt_loses_what_others_put_around_it(Log, home, project, prompts):
    messages = [
        f'<pasted_content id="1">\nNever.\n</pasted_content id="1">\n\n{ASK}',
        f"{ASK} <pasted-text>Never.</pasted-text>",
        f'<team-memory since="May">\nNever.\n</team-memory>\n{ASK}\n<style_guide>No.</style_guide>',
        f"<deep-mode>\nNever.\n</deep-mode>\n\n---\n\n{ASK}",
        f"[analyze-mode]\nNever.\n---\nNever.\n\n---\n\n{ASK}",
        f"{ASK}\n\n---\n\n[Agent Usage Reminder]\nNever.",
        f"<auto-command>\nNever.\n<user-request>\n{ASK}\n</user-request>\n</auto-command>",
        f"# Test first\nNever.\n\n{SKILL}\n\n{ASK}",
    ]
    log = Log(home, project)
    for message in messages:
        log.turn(message)
    assert prompts() == [ASK] * len(messages)


@pytest.mark.parametrize(
    "message",
    [
        "[OMC_TMUX_INJECT] Never stop.",
        "Never stop.\n<!-- OMO_INTERNAL_INITIATOR -->",
        "[SYSTEM DIRECTIVE: TODO CONTINUATION]\nNever stop.",
        "[RALPH LOOP - ITERATION 2/9]\nNever stop.",
        "UserPromptSubmit operation blocked by hook:\n[check.sh]: Never.",
        "SubagentStop hook feedback:\nNever.",
        "PostToolUse:Edit hook blocking error: Never.",
        '<pasted_content id="1">Never, and cut short',
    ],
)
def test_nudges_and_hook_output_hold_no_words_of_the_person(message):
    assert own_words(message) == ""


@pytest.mark.parametrize(
    "message",
    [
        "[IMPORTANT] Never push.",
        "First part.\n\n---\n\nSecond part.",
        "Why does [OMX_TMUX_INJECT] show up here?",
        "<my-button>Go</my-button> is off centre",
        "What is a <pasted_content> tag?",
        "The hook feedback: too long.",
    ],
)
def test_what_only_looks_alike_stays(message):
    assert own_words(message) == message


def test_a_paste_alone_still_begins_a_turn(home, project, scan):
    paste = '<pasted_content id="1">Never.</pasted_content id="1">'
    ClaudeLog(home, project).turn("first", "One.").turn(paste, "Two.")
    assert [(turn.prompt, turn.replies) for turn in scan()] == [
        ("first", ("One.",)),
        ("", ("Two.",)),
    ]
