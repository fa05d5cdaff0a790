"""The prefix, connecting agents, and what each agent sees."""
