"""The entry point of agents' hooks: the one front end that is on a budget."""
