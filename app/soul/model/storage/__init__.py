"""The write path, the database, settings and notices."""
