"""What the agents' log readers share."""
