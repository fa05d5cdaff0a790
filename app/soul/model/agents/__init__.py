"""One folder per agent, with its log reader and its wiring."""
