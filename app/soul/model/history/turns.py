"""A past turn, as the rest of Soul reads it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from soul.model.agents.logs.calls import Todo


class StoredTurn(Struct, frozen=True):
    """One prompt and what followed. All of its text is masked."""

    id: str
    agent: str
    session: str
    number: int
    project: str | None
    prompt: str  # what the person typed, and nothing else; messages are a blank line apart
    request: str = ""  # the first of those messages
    replies: tuple[str, ...] = ()
    files_written: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    not_run: tuple[str, ...] = ()  # those of the commands that were refused, or have no result
    steps: tuple[tuple[str, int], ...] = ()  # see `Turn`
    failures: tuple[str, ...] = ()
    todos: tuple[Todo, ...] = ()  # the agent's list as this turn left it
    started: float = 0.0
    ended: float = 0.0
    finished: bool = True
    failed: bool = False
    headless: bool = False
    summary: str = ""
    insights: tuple[str, ...] = ()
    tokens: int = 0
    tools: Mapping[str, int] = {}
    trigger: str = ""  # what began the turn when it was not plain text, such as "/review"
    interrupted: bool = False
    cwd: str = ""

    @property
    def context(self) -> str:
        asked = " ".join(filter(None, (self.trigger, self.prompt)))
        lists = {
            "Files written": self.files_written,
            "Commands": self.commands,
            "Failures": self.failures,
            "Todo list": [f"[{todo.status}] {todo.text}" for todo in self.todos],
        }
        return "\n\n".join(
            [
                f"User: {asked}",
                *(f"Agent: {reply}" for reply in self.replies),
                *("\n- ".join([f"{title}:", *items]) for title, items in lists.items() if items),
            ]
        )

    def to_json(self) -> dict[str, Any]:
        """Give the turn under the keys that scripts and agents rely on."""
        return {
            "id": self.id,
            "agent": self.agent,
            "session": self.session,
            "number": self.number,
            "project": self.project,
            "prompt": self.prompt,
            "summary": self.summary,
            "insights": list(self.insights),
            "tokens": self.tokens,
            "tools": list(self.tools),
            "started": self.started,
        }
