"""Turns as HTML. All that was said is escaped, or rendered as Markdown without raw HTML."""

import os
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from html import escape

from soul.gui.editor.preview import render_markdown
from soul.gui.kit.language import counted, tr
from soul.gui.kit.theme import Theme
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.text import shortened
from soul.model.history.history import ToolOutput
from soul.model.history.turns import StoredTurn

ANCHOR, TOOLS_LINK, OUTPUT_LINK = "turn-", "tools", "output"
LONGEST_OUTPUT = 20_000
_CODE = re.compile(r"(?s)<pre>(.*?)\n?(</code>)?</pre>")
# Qt pads nothing but a table's cells.
_PADDED_CODE = r'<table width="100%"><tr><td class="code"><pre>\1\2</pre></td></tr></table>'


class Unfolded(Enum):
    CALLS = auto()  # the output has not been asked for
    LOG_GONE = auto()


Tools = Unfolded | list[ToolOutput] | None  # None while they are folded


def style(theme: Theme) -> str:
    muted, accent, hover, border = (
        theme.colour(role).name() for role in ("muted", "accent", "hover", "border")
    )
    small = theme.size("small")
    return f"""<style>
        p, table, ul, ol {{ margin-top: 4px; margin-bottom: 6px; }}
        b, strong {{ font-weight: 600; }}
        td, th {{ border: none; border-bottom: 1px solid {border}; padding: 6px 24px 6px 8px; }}
        td.code {{ border: none; padding: 8px 10px; background-color: {hover}; }}
        pre {{ margin: 0; }}
        .who, .you, .note {{ font-size: {small}px; color: {muted}; margin-bottom: 0; }}
        .who {{ margin-top: 10px; }}
        .you {{ margin-top: 18px; color: {accent}; }}
        .typed {{ white-space: pre-wrap; }}
        .note a, .fold {{ text-decoration: none; }}
        .fold {{ color: {muted}; }}
        th {{ font-size: {small}px; font-weight: 400; color: {muted}; text-align: left; }}
    </style>"""


def _tool_texts(turn: StoredTurn) -> dict[str, Iterable[str]]:
    written = [path.removeprefix(f"{turn.project}{os.sep}") for path in turn.files_written]
    return {
        tr("Files written"): written,
        tr("Commands"): turn.commands,
        tr("Failures"): turn.failures,
    }


def turn_html(turn: StoredTurn, place: int, tools: Tools) -> str:
    asked = " ".join(filter(None, (turn.trigger, turn.prompt)))
    speaker = f"<b>{_text(agent_name(turn.agent))}</b>"
    if calls := sum(turn.tools.values()):
        title = counted("{count} tool call", "{count} tool calls", calls)
        arrow = "›" if tools is None else "‹"
        speaker += f' · <a class="fold" href="{TOOLS_LINK}:{place}">{_text(title)} {arrow}</a>'
    parts = [
        f'<p class="you"><a name="{ANCHOR}{place}"><b>{_text(tr("You"))}</b></a></p>',
        f'<p class="typed">{_text(asked)}</p>',
        f'<p class="who">{speaker}</p>' if calls or turn.replies else "",
        *(() if tools is None else _tools(turn, place, tools)),
        *(render_markdown(reveal_hidden(reply)) for reply in turn.replies),
    ]
    return _CODE.sub(_PADDED_CODE, "".join(parts))


def _tools(turn: StoredTurn, place: int, tools: Unfolded | list[ToolOutput]) -> Iterator[str]:
    yield _note(", ".join(f"{name} ×{count}" for name, count in turn.tools.items()))
    for title, lines in _tool_texts(turn).items():
        if text := "\n".join(lines):
            yield _note(title) + f"<pre>{_text(text)}</pre>"
    if tools is Unfolded.CALLS:
        link = f'<a href="{OUTPUT_LINK}:{place}">{_text(tr("Show tool output"))}</a>'
        yield f'<p class="note">{link}</p>'
    elif tools is Unfolded.LOG_GONE:
        yield _note(tr("The agent's log is gone, and the tool output with it."))
    elif not tools:
        yield _note(tr("The log holds no tool output for this turn."))
    else:
        for output in tools:
            yield _note(output.call) + f"<pre>{_text(shortened(output.text, LONGEST_OUTPUT))}</pre>"


def _note(text: str) -> str:
    return f'<p class="note">{_text(text)}</p>'


def _text(text: str) -> str:
    return escape(reveal_hidden(text))
