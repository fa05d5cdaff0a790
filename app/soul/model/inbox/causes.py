"""Why the person had to say a saved rule again."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from soul.model.agents.registry import agent_name
from soul.model.base.messages import Message, SoulError
from soul.model.inbox.candidate import Candidate, Cause


class Reach(Protocol):
    """What the briefing knows of one line's way to one agent."""

    @property
    def agent(self) -> str: ...
    @property
    def message(self) -> Message | None: ...
    @property
    def fix(self) -> object: ...


# From a file, a project and a line.
FindReach = Callable[[Path, Path | None, str], Sequence[Reach]]


def likely_cause(repeat: Candidate, find_reach: FindReach) -> Cause | None:
    line, latest = repeat.repeats, repeat.sources[0]
    if line is None:
        return None
    if repeat.is_saved_elsewhere and line.project:
        return Cause(Message("It is saved in {project} only.", project=line.project.name))
    try:
        reaches = find_reach(line.file, latest.project, line.text)
    except SoulError as error:
        return Cause(error.message)
    for reach in reaches:
        if reach.agent == latest.agent and reach.message:
            return Cause(reach.message, reach.fix)
    return Cause(
        Message(
            "It reaches {agent}, which did not follow it. A plainer wording may help.",
            agent=agent_name(latest.agent),
        )
    )
