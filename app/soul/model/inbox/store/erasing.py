"""Takes the person's words out of the inbox: forgotten, expired, or newly known to be secret."""

import json
from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from soul.model.base.records import to_json
from soul.model.base.secrets import mask_json, mask_secrets
from soul.model.inbox.kinds import AccessRequest
from soul.model.inbox.store.records import CandidateRecord, kind_columns, kind_from_json
from soul.model.storage.database.connection import IN_LIST, Database, as_list

IDENTIFIERS = {"subject", "project", "session", "turn", "commit"}  # in an edit
# Neither decided on, reworded nor placed.
IS_UNTOUCHED = "NOT pinned AND NOT placed AND id NOT IN (SELECT candidate FROM decisions)"


def remove_turns(database: Database, turns: Collection[str]) -> dict[str, list[str]]:
    """Remove the turns' sources. Give the candidates that lost one, with those quotes."""
    return _remove_sources(database, f"turn {IN_LIST}", as_list(turns))


def remove_clones(database: Database, clones: Collection[str]) -> None:
    _remove_sources(database, f"project {IN_LIST}", as_list(clones))


def remove_candidate(database: Database, candidate: str) -> None:
    _remove_sources(database, "candidate = ?", candidate)


def remove_everything(database: Database) -> None:
    for table in (
        "edits",
        "line_events",
        "decisions",
        "changes",
        "candidates",
        "review_messages",
        "reviewed_turns",
    ):
        database.execute(f"DELETE FROM {table}")
    database.execute("DELETE FROM facts WHERE name = 'review'")


def remove_sighting(database: Database, candidate: str, turn: str, agent: str) -> None:
    # For a rule that is no longer found there. One that the person has dealt with stays whole.
    if database.value(f"SELECT 1 FROM candidates WHERE id = ? AND {IS_UNTOUCHED}", (candidate,)):
        _remove_sources(
            database, "candidate = ? AND turn = ? AND agent = ?", candidate, turn, agent
        )


def expire_turns(database: Database, turns: Collection[str]) -> None:
    """Drop expired turns' quotes, and any undecided Maybe that has no turn left."""
    sql = f"UPDATE sources SET quote = '' WHERE turn {IN_LIST} RETURNING candidate"
    touched = {row[0] for row in database.rows(sql, (as_list(turns),))}
    database.execute(
        f"DELETE FROM candidates WHERE id {IN_LIST} AND tier = 'maybe' AND {IS_UNTOUCHED} "
        "AND NOT EXISTS (SELECT 1 FROM sources s WHERE candidate = candidates.id "
        "AND (s.turn = '' OR s.turn IN (SELECT id FROM turns)))",
        (as_list(touched),),
    )


def masked_candidate(record: CandidateRecord) -> CandidateRecord:
    """Mask a candidate that comes from a Soul that masked less."""
    stored = to_json(record.kind)
    if (masked := mask_json(stored, keeping={"path", "file"})) != stored:
        record = replace(record, kind=kind_from_json(masked))
    if isinstance(record.kind, AccessRequest):  # the card must say all that it would grant
        return replace(record, content=record.kind.wording)
    return replace(record, content=mask_secrets(record.content))


def mask_candidates(database: Database) -> None:
    """Mask all candidates again, with their quotes, decisions and the labels of undo."""
    records = map(CandidateRecord.from_row, database.rows("SELECT * FROM candidates"))
    database.execute_many(
        "UPDATE candidates SET content = ?, kind_data = ? WHERE id = ?",
        [
            (masked.content, kind_columns(masked.kind)["kind_data"], masked.id)
            for record in records
            if (masked := masked_candidate(record)) != record
        ],
    )
    for table, column, mask in (
        ("sources", "quote", mask_secrets),
        ("decisions", "line", mask_secrets),
        ("line_events", "text", mask_secrets),
        ("line_events", "above", mask_secrets),
        ("changes", "label", _masked_json),
        ("edits", "data", lambda text: _masked_json(text, IDENTIFIERS)),
    ):
        found = database.rows(f"SELECT DISTINCT {column} FROM {table} WHERE {column} != ''")
        changes = [(new, old) for (old,) in found if (new := mask(old)) != old]
        database.execute_many(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", changes)


def _masked_json(text: str, keeping: Collection[str] = ()) -> str:
    return json.dumps(mask_json(json.loads(text), keeping))


def _remove_sources(database: Database, where: str, *values: str) -> dict[str, list[str]]:
    sql = f"DELETE FROM sources WHERE {where} RETURNING candidate, quote"
    touched = defaultdict(list)
    for candidate, quote in database.rows(sql, values):
        touched[candidate].append(quote)
    orphans = [
        (candidate,)
        for candidate in touched
        if not database.value("SELECT 1 FROM sources WHERE candidate = ?", (candidate,))
    ]
    # The undo journal's labels and a line's story quote the candidate, so they go too.
    its_changes = "(SELECT change FROM decisions WHERE candidate = ?)"
    for statement in (
        f"DELETE FROM changed_files WHERE change IN {its_changes}",
        f"UPDATE changes SET state = 'expired', label = '' WHERE id IN {its_changes}",
        "DELETE FROM line_events WHERE line IN (SELECT line FROM line_events WHERE candidate = ?)",
        "DELETE FROM decisions WHERE candidate = ?",
        "DELETE FROM candidates WHERE id = ?",
    ):
        database.execute_many(statement, orphans)
    return touched
