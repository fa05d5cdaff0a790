"""What reaches each agent, and what to do where something does not."""
