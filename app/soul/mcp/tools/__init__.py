"""The tools that agents are offered, by subject."""
