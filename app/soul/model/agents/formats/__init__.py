"""Reading and editing the formats of agents' settings and instruction files."""
