"""Format 1: candidates, where they came from, and what the person decided."""

STATEMENTS = (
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
