"""All projects at a glance: their size, what arrives, and the lines that they share."""
