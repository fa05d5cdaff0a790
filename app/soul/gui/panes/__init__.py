"""About You and Current Project, with their tabs."""
