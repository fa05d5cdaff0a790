"""How a session state and an agent's connection are named and coloured."""

from collections.abc import Iterable

from soul.gui.app import App
from soul.gui.kit.language import say, tr
from soul.model.agents.registry import agent_name, untried_note
from soul.model.briefing.reports import AgentStatus, Miss
from soul.model.state.reading import State


def status_names() -> dict[str, str]:
    return {"active": tr("Active"), "blocked": tr("Blocked"), "done": tr("Done")}


def status_of(state: State, now: float) -> tuple[str, str]:
    """Give a state's status word and tone. Blocked work stays blocked, however old."""
    status = state.fields.status.lower()
    name = status_names().get(status, state.fields.status)
    if state.error:
        return tr("Unreadable"), "warning"
    if not state.exists or state.is_empty:
        return "", "muted"
    if status == "done":
        return name, "good"
    if state.is_stale(now):
        stale = tr("Stale")
        return (f"{name} · {stale}", "warning") if status == "blocked" else (stale, "muted")
    return name or tr("Notes"), "warning" if status == "blocked" else "accent"


def notes_on(app: App, status: AgentStatus) -> list[str]:
    notes = [say(note) for note in (untried_note(status.agent), status.detail) if note]
    if status.last_delivery:
        notes.append(tr("Last given your memory {when}", when=app.ago(status.last_delivery)))
    elif status.state == "connected":
        notes.append(tr("Not given your memory yet"))
    return notes


def marked_name(agent: str) -> str:
    """Name an agent beside a verdict on it, which for an untried one rests on its manual."""
    name = agent_name(agent)
    return tr("{agent} (untried)", agent=name) if untried_note(agent) else name


def headline_of(agents: Iterable[str], miss: Miss) -> str:
    return tr("{agents}: {trouble}", agents=", ".join(map(marked_name, agents)), trouble=miss.label)
