"""Tell what the person typed from what Claude Code put in their name."""

import re
from typing import NamedTuple

import msgspec

from soul.model.agents.logs.decoding import Decoder
from soul.model.agents.logs.wrappers import Blocks, inside, is_one_block

INTERRUPTED = "[Request interrupted by user"
REJECTED = ("The user doesn't want to ", "Permission for this tool use was denied")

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
    INTERRUPTED,
    "This session is being continued from a previous",
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Stop hook feedback:",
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
    if text.startswith("<user-memory-input>"):
        return Prompt(inside("user-memory-input", text), "#")
    if text.startswith(_PLAN):
        return Prompt(text.partition(_PLAN_FEEDBACK)[2].strip(), "Implement the plan")
    return Prompt(text) if text and not is_one_block(text) else None


def queued_text(texts: list[str]) -> str:
    """The typed part of a message sent while the agent worked."""
    prompt = prompt_in(texts)
    return prompt.typed if prompt and not _SLASH_COMMAND.match(prompt.typed) else ""


def rejection_feedback(result: str) -> str:
    """What the person typed when they refused a tool call."""
    marker = _FEEDBACK.search(result) if result.startswith(REJECTED) else None
    if not marker:
        return ""
    feedback = result[marker.end() :].partition("\nNote: The user's next message")[0]
    return _without_generated(feedback)


def _without_generated(text: str) -> str:
    text = "" if _NOTIFICATION.match(text.lstrip()) else _GENERATED_BLOCKS.remove(text)
    return "" if text.startswith(_GENERATED_OPENINGS) else text


class _Option(msgspec.Struct):
    label: str = ""


class _Question(msgspec.Struct):
    options: list[_Option] = []


class _Annotation(msgspec.Struct):
    notes: str = ""


class _Answers(msgspec.Struct):
    questions: list[_Question] = []
    answers: dict[str, str] = {}
    annotations: dict[str, _Annotation] = {}


_answers = Decoder(_Answers)


def typed_answers(details: msgspec.Raw) -> list[str]:
    """Answers to the question tool, less the options that the model wrote and the person picked."""
    found = _answers(details) or _Answers()
    labels = [option.label for question in found.questions for option in question.options]
    typed = []
    for answer in found.answers.values():
        rest = f", {answer}, "
        for label in sorted(labels, key=len, reverse=True):
            rest = rest.replace(f", {label}, ", ", ")
        typed.append(rest.strip(", "))
    return typed + [annotation.notes for annotation in found.annotations.values()]
