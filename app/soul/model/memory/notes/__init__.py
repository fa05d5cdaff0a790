"""The notes that agents write for themselves: where they are, what they say, and editing them."""
