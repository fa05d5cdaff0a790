"""Format 2: destinations and typed candidates, and the notes that let work follow changes."""

CANDIDATES = (
    """CREATE TABLE new_candidates (
        id TEXT NOT NULL PRIMARY KEY,
        content TEXT NOT NULL,
        destination TEXT NOT NULL,  -- a destination's key
        kind TEXT NOT NULL,
        kind_data TEXT NOT NULL,  -- the kind's own data, as JSON
        score REAL NOT NULL,
        tier TEXT NOT NULL,
        seen_at REAL NOT NULL,  -- when Soul last found it, which is what Maybe ages by
        detector INTEGER NOT NULL,  -- the version that graded it
        pinned INTEGER NOT NULL,  -- the wording and tier were chosen, and stay
        placed INTEGER NOT NULL,  -- so were the destination and the heading
        heading TEXT
    )""",
    """INSERT INTO new_candidates SELECT
        id, content, coalesce('project:' || project, 'about-you'), kind,
        CASE kind
            WHEN 'rule' THEN json_object('kind', kind, 'cue', cue)
            WHEN 'repeat' THEN json_object('kind', 'rule', 'cue', cue)
            WHEN 'proposal' THEN json_object('kind', kind, 'reason', detail)
            WHEN 'access' THEN json_set(detail, '$.kind', kind)
            WHEN 'result' THEN json_object('kind', kind)
            ELSE json_object('kind', kind, 'file', detail)
        END,
        score, tier, seen_at, 1, pinned, 0, NULL
    FROM candidates""",
    "UPDATE new_candidates SET kind = 'rule' WHERE kind = 'repeat'",  # restoring could store that
    "DROP TABLE candidates",
    "ALTER TABLE new_candidates RENAME TO candidates",
    # Every wording that a candidate has been given, so that it is known again by its letters alone.
    """CREATE TABLE wordings (
        digest TEXT NOT NULL,
        candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
        PRIMARY KEY (digest, candidate)
    ) WITHOUT ROWID""",
    "CREATE INDEX wordings_by_candidate ON wordings (candidate)",
)
SOURCES = (
    """CREATE TABLE new_sources (
        candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
        project TEXT NOT NULL,  -- empty when it came from no project
        turn TEXT NOT NULL,  -- empty when it came from no turn
        agent TEXT NOT NULL,
        session TEXT NOT NULL,
        quote TEXT NOT NULL,  -- empty once the turn has expired
        said_at REAL NOT NULL,
        headless INTEGER NOT NULL,
        UNIQUE (candidate, project, turn, agent)
    )""",
    """INSERT INTO new_sources SELECT
        candidate, coalesce(project, ''), turn, agent, session,
        iif(turn = '' OR turn IN (SELECT id FROM turns), quote, ''), said_at, headless
    FROM sources""",
    "DROP TABLE sources",
    "ALTER TABLE new_sources RENAME TO sources",
    "CREATE INDEX sources_by_turn ON sources (turn)",
    "CREATE INDEX sources_by_session ON sources (session)",
    "CREATE INDEX typed_sources ON sources (candidate, session) WHERE turn != '' AND NOT headless",
)
REMARKS = (
    # Clauses that would be a rule if they were said again. They go when their turn's row does.
    """CREATE TABLE remarks (
        serial INTEGER PRIMARY KEY,
        turn TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
        data BLOB NOT NULL  -- as JSON
    )""",
    "CREATE INDEX remarks_by_turn ON remarks (turn)",
    """CREATE TABLE remark_keys (
        key INTEGER NOT NULL,  -- a checksum of one or two of its terms
        remark INTEGER NOT NULL REFERENCES remarks ON DELETE CASCADE,
        PRIMARY KEY (key, remark)
    ) WITHOUT ROWID""",
    "CREATE INDEX keys_by_remark ON remark_keys (remark)",
)
REVIEWS = (
    # The messages of the open review, by the number that the model knows them by.
    """CREATE TABLE review_messages (
        n INTEGER PRIMARY KEY,
        turn TEXT NOT NULL UNIQUE,
        batch INTEGER NOT NULL,
        start INTEGER NOT NULL,  -- the part of the prompt that is to be read
        end INTEGER NOT NULL,
        done INTEGER NOT NULL DEFAULT 0
    )""",
    # How much of each turn's prompt a model has read. More may be typed while a turn runs.
    "CREATE TABLE reviewed_turns (turn TEXT PRIMARY KEY, end INTEGER NOT NULL, "
    "tokens INTEGER NOT NULL) WITHOUT ROWID",
)
BOOKKEEPING = (
    # Where the line went. Format 1 did not say, and neither does an export.
    "ALTER TABLE decisions ADD COLUMN destination TEXT NOT NULL DEFAULT ''",
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID",
    "INSERT INTO facts VALUES ('identity', random()), ('detector', 1), ('masking', 1)",
    "INSERT INTO facts VALUES ('readers', iif(EXISTS (SELECT 1 FROM turns), 1, 2))",
    # Turns that the inbox has yet to look at. A turn that changes again gets a new ticket.
    """CREATE TABLE turn_queue (
        ticket INTEGER PRIMARY KEY AUTOINCREMENT,
        turn TEXT NOT NULL UNIQUE,
        fate TEXT NOT NULL CHECK (fate IN ('stored', 'removed', 'expired'))
    )""",
    """INSERT INTO turn_queue (turn, fate) SELECT DISTINCT turn, 'expired' FROM sources
    WHERE turn != '' AND turn NOT IN (SELECT id FROM turns)""",
    # The latest change to each candidate, by any process. An empty id says that some were deleted.
    """CREATE TABLE candidate_changes (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        candidate TEXT NOT NULL UNIQUE
    )""",
    """CREATE TRIGGER candidates_delete AFTER DELETE ON candidates BEGIN
        DELETE FROM candidate_changes WHERE candidate IN (old.id, '');
        INSERT INTO candidate_changes (candidate) VALUES ('');
    END""",
    *(
        f"""CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN
            DELETE FROM candidate_changes WHERE candidate = {candidate} AND candidate != '';
            INSERT INTO candidate_changes (candidate)
            SELECT id FROM candidates WHERE id = {candidate};
        END"""
        for table, event, candidate in (
            ("candidates", "update", "new.id"),
            ("sources", "insert", "new.candidate"),
            ("sources", "update", "new.candidate"),
            ("sources", "delete", "old.candidate"),
            ("decisions", "insert", "new.candidate"),
            ("decisions", "delete", "old.candidate"),
        )
    ),
)


STATEMENTS = (*CANDIDATES, *SOURCES, *REMARKS, *REVIEWS, *BOOKKEEPING)
