"""Finding the agents' logs and reading them into the store."""
