"""Soul's SQLite store and its formats."""
