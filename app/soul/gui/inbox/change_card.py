"""What the card of somebody else's change says and offers, in words."""

from soul.gui.app import App
from soul.gui.inbox.card import Act, Badge, Card, Headline
from soul.gui.kit.language import counted, tr
from soul.model.agents.registry import agent_name
from soul.model.base.hidden_text import reveal_hidden
from soul.model.base.secrets import mask_secrets
from soul.model.base.text import one_line, shortened
from soul.model.changes.changes import Change
from soul.model.memory.line import Line

MOST_ROWS, LONGEST_ROW, LONGEST_PROMPT = 4, 200, 140


def change_headline(app: App, change: Change) -> Headline:
    place = app.project_name(change.project) if change.project else ""
    badges = _badges(change)
    return Headline(reveal_hidden(_title(app, change)), badges, "" if badges else place)


def describe_change(app: App, change: Change) -> Card:
    delta, turn, note = change.delta, change.turn, change.note
    removed, added = ((), ()) if note else (delta.removed, delta.added)
    unshown = sum(max(0, len(rows) - MOST_ROWS) for rows in (removed, added))
    reason = counted("and {count} more line", "and {count} more lines", unshown) if unshown else ""
    prompt = shortened(one_line(turn.request or turn.trigger), LONGEST_PROMPT) if turn else ""
    when = app.ago(change.time)
    facts = [
        app.project_name(change.project) if change.project else "",
        tr("commit {commit}", commit=change.author.commit[:7]) if change.author.commit else "",
        "" if turn else when,
    ]
    return Card(
        headline=change_headline(app, change),
        buttons=_buttons(change),
        removed=_rows(removed),
        added=_rows(added),
        cause=what_memory_says(app, change.conflict),
        reason=why(note.reason) if note else reason,
        said=reveal_hidden(f"{tr('Prompt:') if turn.headless else tr('You:')} {prompt}")
        if turn and prompt
        else "",
        facts=reveal_hidden(" · ".join(filter(None, facts))),
        link=when if turn else "",
    )


def what_memory_says(app: App, line: Line | None) -> str:
    if line is None:
        return ""
    place = app.full_label(line.destination)
    return reveal_hidden(tr("{place} says: {line}", place=place, line=mask_secrets(line.text)))


def why(reason: str) -> str:
    shown = shortened(mask_secrets(reason), 2 * LONGEST_ROW)
    return reveal_hidden(tr("Why: {reason}", reason=shown)) if reason else ""


def _title(app: App, change: Change) -> str:
    author, name = change.author, _file_name(app, change)
    who = agent_name(author.agent) if author.agent else author.author
    if change.note:
        text = shortened(mask_secrets(change.note.text), LONGEST_ROW)
        if author.agent == change.notes_of:
            return tr("{agent} noted: {text}", agent=who, text=text)
        return tr("New in {file}: {text}", file=name, text=text)
    if who:
        return tr("{who} changed {file}", who=who, file=name)
    return tr("{file} was changed outside Soul", file=name)


def _file_name(app: App, change: Change) -> str:
    if change.notes_of:
        return tr("{agent}'s notes", agent=agent_name(change.notes_of))
    memory, root = app.soul.memory, change.project
    if memory.places.holds(change.file):
        return tr("Only me") if root else app.label(memory.destination_of(change.file, None))
    if root and change.file.is_relative_to(root):
        return change.file.relative_to(root).as_posix()
    return app.short_path(change.file)


def _badges(change: Change) -> tuple[Badge, ...]:
    if change.conflict:
        return (Badge(tr("Conflicts"), tone="warning"),)
    if change.is_guarded:
        return (Badge(tr("Guarded"), tone="warning"),)
    if change.removes_a_rule:
        return (Badge(tr("Rule gone"), tone="warning"),)
    return ()


def _buttons(change: Change) -> tuple[tuple[str, Act], ...]:
    keep, show = (tr("Keep"), Act.ACCEPT), (tr("Open"), Act.OPEN)
    if change.note is None:
        return keep, (tr("Revert"), Act.REVERT), show
    remove = (tr("Remove"), Act.REVERT)
    if change.conflict or not change.note.is_a_rule:
        return keep, remove, show
    return keep, remove, (tr("Give it to every agent"), Act.GIVE), show


def _rows(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(reveal_hidden(shortened(text, LONGEST_ROW)) for text in texts[:MOST_ROWS])
