"""All projects, in place of the three panes."""
