"""Projects: which folder is one, their references, and the sandbox."""
