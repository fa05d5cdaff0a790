"""Memory documents, projects, session state and checks."""
