"""An invented key, and the places that it must not reach."""

KEY = "ghp_" + "aB3dE6gH9" * 4


def files_holding(secret, folder):
    """The search index keeps words in small letters."""
    wanted = secret.lower().encode()
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if wanted in path.read_bytes().lower()]
