"""A review: a capable model reads what the person typed, in batches, and names the rules."""
