"""Format 1: turns, their search index, and how far each log has been read."""

STATEMENTS = (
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
    # a change to history/index.py needs a migration that rebuilds it.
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
