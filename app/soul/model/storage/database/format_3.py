"""Format 3: rows name a clone by its id, lines have stories, and files have their edits."""

# A destination's key is its kind, a colon and the root. A file's name follows on a second line.
_KIND = "substr(destination, 1, instr(destination, ':'))"
_ADDRESS = "substr(destination, instr(destination, ':') + 1)"
_ROOT_END = f"instr({_ADDRESS} || char(10), char(10))"
_ROOT, _FILE = f"substr({_ADDRESS}, 1, {_ROOT_END} - 1)", f"substr({_ADDRESS}, {_ROOT_END})"

STATEMENTS = (
    # Every clone that a row names, so that the rows are found again if clones.json is lost.
    """CREATE TABLE clones (
        id TEXT NOT NULL PRIMARY KEY,
        path TEXT NOT NULL,  -- where it was last seen
        last_used REAL  -- NULL if it has had no turn and was never opened
    )""",
    "INSERT OR IGNORE INTO clones SELECT first_id(path), path, last_used FROM project_activity",
    f"""INSERT OR IGNORE INTO clones SELECT first_id(project), project, NULL FROM (
        SELECT project FROM turns UNION SELECT project FROM sources
        UNION SELECT {_ROOT} FROM candidates WHERE instr(destination, ':')
    ) WHERE project != ''""",
    "DROP TABLE project_activity",
    "UPDATE turns SET project = first_id(project) WHERE project != ''",
    "UPDATE sources SET project = first_id(project) WHERE project != ''",
    *(
        f"""UPDATE {table} SET destination = {_KIND} || first_id({_ROOT}) || {_FILE}
        WHERE instr(destination, ':')"""
        for table in ("candidates", "decisions")
    ),
    # The clones that a session may have been in, where its log does not say which.
    """CREATE TABLE possible_clones (
        session TEXT NOT NULL,
        agent TEXT NOT NULL,
        clone TEXT NOT NULL,
        PRIMARY KEY (session, agent, clone)
    ) WITHOUT ROWID""",
    # What has happened to each line of memory. The latest event says how it stands now.
    """CREATE TABLE line_events (
        line TEXT NOT NULL,
        at REAL NOT NULL,
        kind TEXT NOT NULL,
        destination TEXT NOT NULL,
        text TEXT NOT NULL,
        above TEXT NOT NULL,
        by_you INTEGER NOT NULL,
        candidate TEXT NOT NULL,
        change INTEGER REFERENCES changes ON DELETE CASCADE,
        PRIMARY KEY (line, at)
    ) WITHOUT ROWID""",
    "CREATE INDEX line_events_by_destination ON line_events (destination)",
    "CREATE INDEX line_events_by_candidate ON line_events (candidate)",
    "CREATE INDEX line_events_by_change ON line_events (change)",
    # A line that was moved had no candidate of its own, so each takes that of the same words.
    """INSERT OR IGNORE INTO line_events
        SELECT lower(hex(randomblob(5))), min(decided_at), 'saved', destination, line, '?', 1,
            (SELECT max(candidate) FROM decisions WHERE line = d.line), change
        FROM decisions d WHERE line != '' GROUP BY line, destination""",
    "DELETE FROM decisions WHERE candidate = ''",
    "ALTER TABLE decisions DROP COLUMN destination",
    # How each project's memory files, and the personal ones, stood at the last look.
    "CREATE TABLE watched (place TEXT PRIMARY KEY, state BLOB NOT NULL) WITHOUT ROWID",
    """CREATE TABLE edits (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        file TEXT NOT NULL,
        seen_at REAL NOT NULL,
        data TEXT NOT NULL,  -- the rest of the edit as JSON, masked
        before TEXT,  -- the file's whole text, for as long as the edit can be reverted
        after TEXT,
        decision INTEGER REFERENCES changes ON DELETE SET NULL  -- that kept or reverted it
    )""",
    "CREATE INDEX edits_by_file ON edits (file)",
    "CREATE INDEX edits_by_decision ON edits (decision)",
    "CREATE INDEX revertible_edits ON edits (seen_at) WHERE before NOT NULL",
    # With no turns, there are none for a newer log reader to correct.
    "UPDATE facts SET value = 3 WHERE name = 'readers' AND NOT EXISTS (SELECT 1 FROM turns)",
)
