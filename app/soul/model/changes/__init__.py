"""What others have changed in memory files, who did it, and keeping or reverting it."""
