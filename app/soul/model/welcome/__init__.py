"""The first launch: bringing in what the person has written, and connecting their agents."""
