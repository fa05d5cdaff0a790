"""The page for agents: their connections, and what each has in front of it."""
