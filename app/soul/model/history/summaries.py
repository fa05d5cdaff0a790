"""Summarise a turn without a model: what was asked, what came of it, what changed."""

import re

from soul.model.agents.logs.calls import OPEN_STATUSES
from soul.model.agents.logs.transcript import Turn
from soul.model.base.fences import without_code_blocks
from soul.model.base.text import CHARACTERS_PER_TOKEN, estimate_tokens
from soul.model.history.recent import without_output

ASKED_TOKENS = 35
OUTCOME_TOKENS = 45
INSIGHT_TOKENS = 28
LONGEST_SUMMARY = 200
FILES_NAMED = 5

_LOOKED_AT = 1500
_LINE_MARKUP = re.compile(r"^\s*(?:#+ .*|\|.*|[-*_]{3,}$|[-*>] |\d+\. )", re.MULTILINE)
_SENTENCE_ENDS = (". ", "! ", "? ", "。", "！", "？")
_COMMIT = re.compile(
    r"""git commit\b.*? -a?m\s*["'](?:\$\(cat <<\S+\s+)?([^"\n]+?)['"]?(?:"|\n|$)"""
)


def summarise(turn: Turn) -> str:
    asked = _gist(" ".join([turn.trigger, *turn.typed[:1]]), ASKED_TOKENS)
    return " → ".join(filter(None, (asked, _outcome(turn))))


def insights(turn: Turn) -> list[str]:
    found = []
    if turn.files:
        names = [_short_path(path, turn.cwd) for path in turn.files[:FILES_NAMED]]
        count = f" {len(turn.files)} files" if len(turn.files) > FILES_NAMED else ""
        found.append(f"Changed{count}: {', '.join(names)}")
    commits = [match[1] for command in turn.commands if (match := _COMMIT.search(command))]
    if commits:
        found.append(f"Ran git commit: {commits[-1]}")
    if turn.failures and not turn.failed:
        found.append(without_output(f"Hit an error: {turn.failures[-1]}"))
    if turn.planned and (
        left := [todo.text for todo in turn.todos if todo.status in OPEN_STATUSES]
    ):
        found.append(f"Still to do: {'; '.join(left)}")
    return [clip(insight, INSIGHT_TOKENS) for insight in found]


def clip(text: str, tokens: int) -> str:
    """One line of at most so many tokens, ending with a sentence where one ends late enough."""
    room = tokens * CHARACTERS_PER_TOKEN
    line = " ".join(text[: 2 * room].split())
    if len(line) <= room < len(text) // 2:  # it began with mostly white space
        line = " ".join(text[: _LOOKED_AT + room].split())
    cut = line[:room]
    while not cut.isascii() and (size := estimate_tokens(cut)) > tokens:
        cut = cut[: len(cut) * tokens // size]
    if cut == line:
        return line
    end = max(map(cut.rfind, _SENTENCE_ENDS))
    if end > len(cut) // 2:
        return cut[: end + 1]
    space = cut.rfind(" ", len(cut) * 3 // 4, -3)
    return cut[: space if space > 0 else -4] + "…"


def _outcome(turn: Turn) -> str:
    if turn.failed and turn.failures:
        return clip(without_output(f"Failed: {turn.failures[-1]}"), OUTCOME_TOKENS)
    answer = _gist(turn.replies[-1], OUTCOME_TOKENS) if turn.replies else ""
    return f"Interrupted. {answer}".strip() if turn.interrupted else answer


def _gist(text: str, tokens: int) -> str:
    """The opening prose, without code, headings and tables, unless there is nothing else."""
    prose = text[:_LOOKED_AT]
    if "\n" in prose:
        prose = _LINE_MARKUP.sub("", without_code_blocks(prose))
    return clip(prose.replace("**", ""), tokens) or clip(text, tokens)


def _short_path(path: str, cwd: str) -> str:
    """Write a path from the working folder if that is short, or else its name alone."""
    inner = path.removeprefix(cwd)[1:] if cwd and path.startswith(cwd) else ""
    return inner if 0 < len(inner) <= 30 else re.split(r"[/\\]", path)[-1]
