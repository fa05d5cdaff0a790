"""What the agents' wiring has in common: settings files, hooks and instruction files."""
