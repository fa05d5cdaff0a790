"""Tell what the person typed from what Claude Code put in their name."""

import re
from typing import NamedTuple

import msgspec

from soul.model.agents.logs.calls import Question, without_options
from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.wrappers import Blocks, inside, is_one_block

INTERRUPTED = "[Request interrupted by user"
SCHEDULED = "Scheduled task"

_REJECTED = ("The user doesn't want to ", "Permission for this tool use was denied")
# Somebody else writes the errors of these tools, and so can write what a refusal says.
_FOREIGN_TOOL = re.compile(r"mcp__|\w*Mcp|Web|(?:Task|Agent)$")
_GENERATED_BLOCKS = Blocks(
    "system[-_]reminder",
    "system[-_]instructions?",
    r"ide_\w+",
    r"local-command-\w+",
    "bash-std(?:out|err)",
    r"\w+-notification",
    "teammate-message",
    r"[a-z-]+-hook",
)
# Generated advice follows these blocks, outside their tags.
_NOTIFICATION = re.compile(r"<(?:\w+-notification|teammate-message)[ >]")
_GENERATED_OPENINGS = (
    "Another Claude session sent a message",
    "The user wants to clarify these questions",
    "This session is being continued from a previous",
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "Tool loaded.",
    "PDF file read:",
    "Your response above was cut off",
    "Output token limit hit",
    "Continue from where you left off.",
    "Unknown slash command:",
    "Unknown skill:",
    "[Image: source:",
    "[Image: original ",
)
_PLAN = "Implement the following plan:"
_PLAN_FEEDBACK = "\nUser feedback on this plan:"
# Their arguments choose a setting and say nothing to the agent.
_SETTING_COMMANDS = frozenset(
    {"/add-dir", "/color", "/config", "/effort", "/export", "/fast", "/mcp", "/model"}
    | {"/output-style", "/permissions", "/plugin", "/rename", "/resume", "/theme"}
)
_FEEDBACK = re.compile(r"the user said:\n|following reason for the rejection: ", re.IGNORECASE)
_INTERRUPTION = re.compile(r"\[Request interrupted by user[^\]]*\]?\s*")
# How programs brief a model: with a role, or to name or sum up a session.
_BRIEFING = re.compile(
    r"You are (?:an?|the|[A-Z][\w-]*,) |Hello memory agent"
    r"|(?i:(?:.{0,200}\s)?(?:generate|write|create|suggest|summari[sz]e)\b.{0,80}"
    r"\b(?:(?:title|summary|name)\b.{0,80}\b|the following |this )"
    r"(?:conversation|session|transcript)\b)"
)
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")


class Prompt(NamedTuple):
    typed: str
    trigger: str = ""


def prompt_in(texts: list[str]) -> Prompt | None:
    """What begins a turn in a user record's text blocks, if anything does."""
    text = "\n\n".join(filter(None, map(_without_generated, texts)))
    if text.startswith(("<command-name>", "<command-message>", "<command-args>")):
        command = inside("command-name", text)
        return Prompt("" if command in _SETTING_COMMANDS else inside("command-args", text), command)
    if text.startswith("<bash-input>"):
        return Prompt("", "Shell command")
    if text.startswith("<scheduled-task"):
        return Prompt("", SCHEDULED)
    if text.startswith("<user-memory-input>"):
        return Prompt(inside("user-memory-input", text), "#")
    if text.startswith(_PLAN):
        return Prompt(text.partition(_PLAN_FEEDBACK)[2].strip(), "Implement the plan")
    return Prompt(text) if text and not is_one_block(text) else None


def is_briefing(prompt: str) -> bool:
    return _BRIEFING.match(prompt) is not None


def mid_turn_text(texts: list[str]) -> str:
    """The typed part of a message that was queued, or sent with an approval."""
    prompt = prompt_in(texts)
    return prompt.typed if prompt and not _SLASH_COMMAND.match(prompt.typed) else ""


def is_refusal(result: str, tool: str, denial_kind: str) -> bool:
    """Whether a failed call's result is the person's no. Only newer logs give a `denial_kind`."""
    by_person = bool(denial_kind) or not _FOREIGN_TOOL.match(tool)
    return by_person and result.startswith(_REJECTED)


def rejection_feedback(result: str) -> str:
    """What the person typed when they refused a tool call."""
    marker = _FEEDBACK.search(result)
    if not marker:
        return ""
    feedback = result[marker.end() :].partition("\nNote: The user's next message")[0]
    return _without_generated(feedback)


def _without_generated(text: str) -> str:
    text = "" if _NOTIFICATION.match(text.lstrip()) else _GENERATED_BLOCKS.remove(text)
    if interruption := _INTERRUPTION.match(text):
        text = text[interruption.end() :]
    return "" if text.startswith(_GENERATED_OPENINGS) else text


class _Annotation(msgspec.Struct):
    notes: str = ""


class _Answers(msgspec.Struct):
    questions: list[Question] = []
    answers: dict[str, str] = {}
    annotations: dict[str, _Annotation] = {}


_answers = Decoder(_Answers)


def typed_answers(details: msgspec.Raw) -> list[str]:
    """Take the person's own answers to the question tool, and their notes on the options."""
    found = _answers(details) or _Answers()
    typed = [without_options(answer, found.questions) for answer in found.answers.values()]
    return typed + [annotation.notes for annotation in found.annotations.values()]
