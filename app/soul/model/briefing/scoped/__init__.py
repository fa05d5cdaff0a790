"""Rules for some of a project's files, given to the agents that would not load them."""
