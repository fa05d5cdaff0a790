"""Format 1: when projects were last used, and the undo journal."""

STATEMENTS = (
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
