"""Whether two rules are the same, or at odds."""
