"""Reads the task, the last action and the next steps out of turns, which come newest first."""

import re
from collections.abc import Sequence

from soul.model.base.fences import without_code_blocks
from soul.model.base.text import estimate_tokens
from soul.model.base.words import lazy
from soul.model.history.recent import OWN_AGENT
from soul.model.history.summaries import clip
from soul.model.history.turns import StoredTurn

LINE_TOKENS, OUTCOME_TOKENS = 50, 80
MOST_TURNS_TOLD, MOST_FAILING = 4, 3
SHORTEST_TASK_TOKENS = 3
MOST_STEPS = 10
FILES_NAMED = 5

LIST_ITEM = lazy(r"(\s*)(?:[-*+•] |\d+[.)] |\d+、)\s*(?:\[( |x)\] )?(.+)")
ASSENT = lazy(
    r"(?:(?:ok(?:ay)?|yes|yeah|yep|sure|great|good|nice|perfect|thanks|thank you|please|lgtm)\b"
    r"|好的?[，,。 ]|谢谢|はい|ありがとう\w*)[\s,.!，。、]*",
    re.IGNORECASE,
)
FOLLOW_UP = lazy(
    r"(?:also|and|but|no|nope|don'?t|never|always|remember|actually|wait|still|again|it|that|looks"
    r"|sounds|continue|proceed|resume|carry on|keep going|go (?:on|ahead)|do (?:it|that)|try again"
    r"|commit|push|where were we|(?:re)?run (?:it|the tests))\b"
    r"|继续|还是|还有|另外|不对|不要|记住|再试|提交|続け|あと[、 ]|いいえ|コミット",
    re.IGNORECASE,
)
ANNOUNCES_STEPS = lazy(
    r"[#*\s]*(?:(?:suggested |recommended )?next(?: steps?| up)?|remaining(?: work| steps| tasks)?"
    r"|(?:still |left )?to[ -]?do|what'?s (?:left|next)|follow-ups?"
    r"|下一步|后续(?:步骤|工作)?|接下来|待办|次のステップ|残りの?作業)[*\s]*(?:[:：][*\s]*(.*))?",
    re.IGNORECASE,
)
PROMISE = lazy(r"(?:^|[.!] )Next,? (?:I|we)(?:'ll| will| need to) (.+?)(?:\. |\.?$)", re.MULTILINE)


def tells_of_work(turn: StoredTurn) -> bool:
    """Whether a turn is work: no reflection, text-only script or request for the state."""
    if turn.agent == OWN_AGENT or (turn.headless and not turn.tools):
        return False
    has_content = (
        turn.files_written or turn.todos or _request(turn) or (turn.finished and turn.replies)
    )
    return bool(has_content)


def is_aside(turn: StoredTurn) -> bool:
    """Whether a turn only answered a question: it changed, planned and broke nothing."""
    is_question = _opening(turn.request).endswith(("?", "？")) or (
        not turn.tools and any(mark in turn.request for mark in "?？")
    )
    return is_question and turn.finished and not (turn.files_written or turn.insights)


def task(turns: Sequence[StoredTurn]) -> str:
    """The latest prompt that asks for something new; a question counts only if it led to work."""
    requests = [(turn, request) for turn in turns if (request := _request(turn))]
    requests = [(turn, request) for turn, request in requests if not turn.headless] or requests
    orders = [(t, text) for t, text in requests if t.files_written or text[-1] not in "?？"]
    taken_up = [(turn, text) for turn, text in orders if turn.tools or not turn.finished]
    return next((text for _, text in (*taken_up, *orders, *requests)), "")


def last_action(turns: Sequence[StoredTurn]) -> str:
    done = [turn for turn in turns if turn.files_written or (turn.finished and turn.replies)]
    turn = next((turn for turn in done if turn.tools), done[0] if done else None)
    if turn is None:
        return ""
    names = [re.split(r"[/\\]", path)[-1] for path in turn.files_written]
    more = ", …" if len(names) > FILES_NAMED else ""
    changed = f"(changed {', '.join(names[:FILES_NAMED])}{more})" if names else ""
    said = _opening(turn.replies[-1]) if turn.replies else ""
    return f"{said} {changed}".strip()


def next_steps(turns: Sequence[StoredTurn]) -> tuple[str, ...] | None:
    """Take the next steps from a todo list, or else from the last reply."""
    todos = turns[0].todos
    steps = [todo.text for todo in todos if todo.open]
    if not steps:
        replies = next((turn.replies for turn in turns if turn.finished and turn.replies), ("",))
        steps = _announced_steps(_prose(replies[-1]))
    if not steps and not (todos and turns[0].finished):
        return None
    return tuple(clip(step.replace("**", ""), LINE_TOKENS) for step in steps[:MOST_STEPS])


def recent_work(turns: Sequence[StoredTurn]) -> list[str]:
    """Tell what the fields have no room for: the last turns, what still fails, what was dropped."""
    told = [
        " → ".join(filter(None, [_opening(turn.request), _outcome(turn)]))
        for turn in reversed(turns[:MOST_TURNS_TOLD])
    ]
    dropped = [todo.text for todo in turns[0].todos if todo.status == "cancelled"]
    return [
        *(told if len(told) > 1 else ()),
        *(f"Still failing: {clip(command, LINE_TOKENS)}" for command in _failing(turns)),
        *(f"Dropped: {clip(text, LINE_TOKENS)}" for text in dropped[:MOST_STEPS]),
    ]


def _outcome(turn: StoredTurn) -> str:
    said = _opening(turn.replies[-1], OUTCOME_TOKENS) if turn.replies else ""
    return f"Interrupted. {said}".strip() if turn.interrupted else said


def _failing(turns: Sequence[StoredTurn]) -> list[str]:
    """List the commands whose last run failed, after a change or at the end of a turn.

    One that failed while the agent was still looking around says nothing about the work.
    """
    failing: dict[str, None] = {}
    for turn in reversed(turns):
        has_written = False
        for number, (step, place) in enumerate(turn.steps, 1):
            has_written |= step == "wrote"
            if step == "ran":
                failing.pop(turn.commands[place], None)
            elif step == "failed" and (has_written or number == len(turn.steps)):
                failing[turn.commands[place]] = None
    return list(failing)[-MOST_FAILING:]


def _request(turn: StoredTurn) -> str:
    text = _opening(turn.request)
    while assent := ASSENT.match(text):
        text = text[assent.end() :]
    is_new = estimate_tokens(text) >= SHORTEST_TASK_TOKENS and not FOLLOW_UP.match(text)
    return text if is_new else ""


def _prose(text: str) -> list[str]:
    return [line for line in without_code_blocks(text).split("\n") if line.strip()]


def _opening(text: str, tokens: int = LINE_TOKENS) -> str:
    """The first lines of prose, up to any list of next steps."""
    lines: list[str] = []
    for line in _prose(text):
        if lines and ANNOUNCES_STEPS.fullmatch(line):
            break
        if not re.match(r"#+ |\||---", line):
            lines.append(item[3] if (item := LIST_ITEM.match(line)) else line)
    return clip(" ".join(lines).replace("**", ""), tokens)


def _announced_steps(lines: list[str]) -> list[str]:
    for number, line in enumerate(lines):
        if announcement := ANNOUNCES_STEPS.fullmatch(line):
            steps = _leading_list(lines[number + 1 :]) or re.split("[;；]", announcement[1] or "")
            if steps := [step.strip().rstrip(".。") for step in steps if step.strip()]:
                return steps
    unticked = [item[3] for line in lines if (item := LIST_ITEM.match(line)) and item[2] == " "]
    return unticked or PROMISE.findall("\n".join(lines))


def _leading_list(lines: list[str]) -> list[str]:
    """The open, outermost items of the list that `lines` begin with."""
    items: list[re.Match[str]] = []
    for line in lines:
        if item := LIST_ITEM.match(line):
            items.append(item)
        elif not line[0].isspace():
            break
    return [item[3] for item in items if item[1] == items[0][1] and item[2] != "x"]
