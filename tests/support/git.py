"""Real repositories."""

import subprocess


def git(folder, *arguments):
    identity = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
    command = ["git", *identity, "-C", folder, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(folder, files):
    """Writes the files and commits all there is, making the repository if need be."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", f"Work on {folder.name}")
