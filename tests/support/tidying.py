"""Proposes edits as an agent does when it tidies."""

import msgspec

from soul.model.review.tidy.proposals import ProposedEdit


def place(project, file, old, new=None):
    """The lines of a file that hold `old`, as a model names them."""
    path = project / file if not file.startswith("~") else project.parents[1] / file[2:]
    text = path.read_text(encoding="utf-8-sig")
    first = text[: text.index(old)].count("\n") + 1
    return {"file": file, "first": first, "last": first + old.count("\n"), "old": old, "new": new}


def edit(action, *places, reason="It is stale.", **rest):
    return {"action": action, "reason": reason, "places": places, **rest}


def propose(soul, project, *edits):
    """Gives the cards that were made, and the reasons for the refusals."""
    soul.review.start_tidying(project)
    batch = soul.review.next_batch().batch
    receipt = soul.review.submit_edits(batch, msgspec.convert(edits, list[ProposedEdit]), "Codex")
    return [soul.inbox.get(one.id) for one in receipt.taken], [no.reason for no in receipt.refused]
