"""Takes the person's words out of the inbox: forgotten, expired, or newly known to be secret."""

import json
from collections import defaultdict
from collections.abc import Collection

from soul.model.base.secrets import mask_secrets
from soul.model.storage.database.connection import Database, as_list

IN_LIST = "IN (SELECT value FROM json_each(?))"
# Neither decided on, reworded nor placed.
IS_UNTOUCHED = "NOT pinned AND NOT placed AND id NOT IN (SELECT candidate FROM decisions)"


def remove_turns(database: Database, turns: Collection[str]) -> dict[str, list[str]]:
    """Gives the candidates that lost a source, with the quotes that they lost."""
    return _remove_sources(database, f"turn {IN_LIST}", as_list(turns))


def remove_project(database: Database, project: str) -> None:
    _remove_sources(database, "project = ?", project)


def remove_candidate(database: Database, candidate: str) -> None:
    _remove_sources(database, "candidate = ?", candidate)


def remove_everything(database: Database) -> None:
    for table in ("decisions", "changes", "candidates", "review_messages", "reviewed_turns"):
        database.execute(f"DELETE FROM {table}")
    database.execute("DELETE FROM facts WHERE name = 'review'")


def remove_sighting(database: Database, candidate: str, turn: str, agent: str) -> None:
    """For a rule that is no longer found there. One that the person has dealt with stays whole."""
    if database.value(f"SELECT 1 FROM candidates WHERE id = ? AND {IS_UNTOUCHED}", (candidate,)):
        _remove_sources(
            database, "candidate = ? AND turn = ? AND agent = ?", candidate, turn, agent
        )


def expire_turns(database: Database, turns: Collection[str]) -> None:
    """Their quotes go, and so does a Maybe that nobody has dealt with and no turn is left of."""
    sql = f"UPDATE sources SET quote = '' WHERE turn {IN_LIST} RETURNING candidate"
    touched = {row[0] for row in database.rows(sql, (as_list(turns),))}
    database.execute(
        f"DELETE FROM candidates WHERE id {IN_LIST} AND tier = 'maybe' AND {IS_UNTOUCHED} "
        "AND NOT EXISTS (SELECT 1 FROM sources s WHERE candidate = candidates.id "
        "AND (s.turn = '' OR s.turn IN (SELECT id FROM turns)))",
        (as_list(touched),),
    )


def mask_candidates(database: Database) -> None:
    """A request for access keeps its words, since they are just what granting it would store."""
    for table, column, condition, mask in (
        ("candidates", "content", "kind != 'access'", mask_secrets),
        ("candidates", "kind_data", "kind = 'proposal'", _masked_json),
        ("sources", "quote", "quote != ''", mask_secrets),
        ("changes", "label", "label != ''", _masked_json),
    ):
        found = database.rows(f"SELECT DISTINCT {column} FROM {table} WHERE {condition}")
        changes = [(masked, old) for (old,) in found if (masked := mask(old)) != old]
        sql = f"UPDATE {table} SET {column} = ? WHERE {column} = ? AND {condition}"
        database.execute_many(sql, changes)


def _masked_json(text: str) -> str:
    def masked(record: dict[str, object]) -> dict[str, object]:
        return {key: mask_secrets(v) if isinstance(v, str) else v for key, v in record.items()}

    return json.dumps(json.loads(text, object_hook=masked))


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
    # The undo journal's labels quote the candidate, so they go too.
    its_changes = "(SELECT change FROM decisions WHERE candidate = ?)"
    for statement in (
        f"DELETE FROM changed_files WHERE change IN {its_changes}",
        f"UPDATE changes SET state = 'expired', label = '' WHERE id IN {its_changes}",
        "DELETE FROM decisions WHERE candidate = ?",
        "DELETE FROM candidates WHERE id = ?",
    ):
        database.execute_many(statement, orphans)
    return touched
