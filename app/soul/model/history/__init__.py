"""Past turns: reading them from logs, keeping them and finding them again."""
