"""How far back turns are kept, by a clock that may be wrong."""

from soul.model.storage.service import Storage

DAY = 86_400
PATIENCE = 3 * DAY


def oldest_kept(storage: Storage, latest_log: float) -> float:
    """`latest_log`, when a log last changed, stands in for the time of an earlier scan."""
    days = storage.settings.get().retention_days
    return _believed_time(storage, latest_log) - days * DAY if days else 0.0


def _believed_time(storage: Storage, latest_log: float) -> float:
    """A clock that has leapt ahead is believed only once it has run on from there for days."""
    database, now = storage.database, int(storage.clock())
    latest_turn = database.value("SELECT max(started) FROM turns")
    known = database.fact("believed time"), database.fact("doubted time") or 0
    believed, doubted = known[0] or int(latest_log or latest_turn or now), known[1]
    if doubted and doubted + PATIENCE <= now:
        believed, doubted = doubted + PATIENCE, 0
    if now <= believed + PATIENCE:
        believed, doubted = now, 0
    else:
        doubted = min(doubted or now, now)
    if doubted != known[1] or abs(believed - (known[0] or 0)) > DAY // 24:  # not at every poll
        with database.transaction():
            database.set_fact("believed time", believed)
            database.set_fact("doubted time", doubted)
    return believed
