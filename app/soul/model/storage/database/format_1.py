"""Format 1 of the database. It is released, and so never changes."""

MEMORY_TABLES = (
    "CREATE TABLE project_activity (path TEXT PRIMARY KEY, last_used REAL NOT NULL)",
    """CREATE TABLE changes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,  -- a Message as JSON
        state TEXT NOT NULL CHECK (state IN ('started', 'done', 'undoing', 'expired'))
    )""",
    "CREATE INDEX changes_by_state ON changes (state)",
    """CREATE TABLE changed_files (
        change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
        path TEXT NOT NULL,
        before BLOB,  -- NULL: there was no such file
        after BLOB,
        PRIMARY KEY (change, path)
    )""",
)

HISTORY_TABLES = (
    """CREATE TABLE turns (
        serial INTEGER PRIMARY KEY,  -- the row in turn_index
        id TEXT NOT NULL UNIQUE,
        agent TEXT NOT NULL,
        session TEXT NOT NULL,
        number INTEGER NOT NULL,
        project TEXT,
        started REAL NOT NULL,
        tokens INTEGER NOT NULL,
        summary TEXT NOT NULL,
        insights TEXT NOT NULL,  -- one to a line
        rewritten INTEGER NOT NULL,  -- the summary is a model's
        body BLOB NOT NULL  -- the masked turn as JSON, compressed with Zstandard
    )""",
    "CREATE INDEX turns_by_session ON turns (session, agent, number)",
    "CREATE INDEX turns_by_project ON turns (project, started)",
    "CREATE INDEX turns_by_time ON turns (started)",
    # It keeps no copy of the text, so removing a row takes the very text that was indexed:
    # a change to history/search/index.py needs a migration that rebuilds it.
    """CREATE VIRTUAL TABLE turn_index USING fts5(
        asked, answered, content='', tokenize='porter unicode61 remove_diacritics 2'
    )""",
    # One segment for each batch of turns, and fewer merges: a third less work in a first scan.
    "INSERT INTO turn_index (turn_index, rank) VALUES ('hashsize', 8000000), ('automerge', 8)",
    """CREATE TABLE logs (
        path TEXT NOT NULL,
        part TEXT NOT NULL,  -- the session, where one file holds many
        agent TEXT NOT NULL,
        signature TEXT NOT NULL,
        size INTEGER NOT NULL,
        warning TEXT,  -- a Message as JSON
        cursor BLOB NOT NULL,
        PRIMARY KEY (path, part)
    )""",
    "CREATE INDEX logs_with_warnings ON logs (path) WHERE warning IS NOT NULL",
    "CREATE TABLE forgotten_turns (id TEXT PRIMARY KEY) WITHOUT ROWID",
)

INBOX_TABLES = (
    """CREATE TABLE candidates (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        content TEXT NOT NULL,
        project TEXT,  -- where it belongs; NULL for About You
        cue TEXT NOT NULL,
        score REAL NOT NULL,
        tier TEXT NOT NULL,
        pinned INTEGER NOT NULL DEFAULT 0,  -- the wording and tier were chosen, and stay
        detail TEXT NOT NULL DEFAULT '',
        seen_at REAL NOT NULL  -- when Soul last found it, which is what Maybe ages by
    ) WITHOUT ROWID""",
    """CREATE TABLE candidate_terms (
        term TEXT NOT NULL,
        candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
        PRIMARY KEY (term, candidate)
    ) WITHOUT ROWID""",
    "CREATE INDEX terms_by_candidate ON candidate_terms (candidate)",
    """CREATE TABLE sources (
        candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
        turn TEXT NOT NULL,  -- empty when it came from no turn
        agent TEXT NOT NULL,
        session TEXT NOT NULL,
        project TEXT,
        quote TEXT NOT NULL,
        said_at REAL NOT NULL,
        headless INTEGER NOT NULL,
        PRIMARY KEY (candidate, turn, agent)
    ) WITHOUT ROWID""",
    "CREATE INDEX sources_by_turn ON sources (turn)",
    "CREATE INDEX sources_by_session ON sources (session)",
    # Agents' own memory files whose lines have been offered for import.
    "CREATE TABLE offered_files (digest TEXT PRIMARY KEY) WITHOUT ROWID",
    # The latest decision is the candidate's status. Undoing a change deletes its decisions.
    """CREATE TABLE decisions (
        candidate TEXT NOT NULL,  -- empty for a line that was written directly
        decided_at REAL NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('accepted', 'dismissed', 'pending')),
        line TEXT NOT NULL DEFAULT '',  -- as it was saved
        change INTEGER REFERENCES changes ON DELETE CASCADE,
        PRIMARY KEY (candidate, decided_at)
    ) WITHOUT ROWID""",
    "CREATE INDEX decisions_by_change ON decisions (change)",
    "CREATE INDEX decisions_by_line ON decisions (line)",
)


STATEMENTS = (*MEMORY_TABLES, *HISTORY_TABLES, *INBOX_TABLES)
