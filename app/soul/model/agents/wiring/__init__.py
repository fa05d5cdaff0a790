"""What connecting puts into an agent's files."""
